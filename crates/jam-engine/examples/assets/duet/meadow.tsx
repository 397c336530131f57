<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="meadow" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="meadow.png" width="128" height="32"/>
 <tile id="0">
  <properties>
   <property name="solid" value="x"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" value="x"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" value="x"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" value="xxx."/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" value="x.xx"/>
  </properties>
 </tile>
</tileset>
