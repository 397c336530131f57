"""Draws ../fonts/greetings.ttf: only the letters that the `text` example needs.

    pip install fonttools skia-pathops

Each glyph is its width and the middle lines of its strokes, as an SVG path. Lengths are thousandths
of the em, and y points up.
"""

from pathlib import Path as File

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path
from pathops import LineCap, LineJoin, Path

STROKE_WIDTH = 112
SU = "M190 650H720Q600 250 130 40M540 320Q700 200 830 40"
LETTERS = {
    # Katakana.
    "ー": (950, "M120 360H830"),
    "ス": (950, SU),
    "ズ": (1000, SU + "M810 830L850 740M940 860L980 770"),
    "タ": (900, "M380 740Q300 520 130 400M350 640H760Q680 160 220 20M340 420Q520 340 640 240"),
    "ト": (750, "M220 720V20M230 470Q460 410 640 280"),
    "リ": (850, "M200 700V300M650 710V420Q650 90 330 20"),
    "ム": (950, "M430 710L200 90M110 80Q450 90 760 150M640 370Q770 210 850 30"),
    "ハ": (950, "M330 640Q280 280 110 70M600 650Q760 380 840 70"),
    "ロ": (900, "M160 640H740V70H160Z"),
    "、": (500, "M110 150L250 10"),
    "！": (500, "M250 720V270M250 40V30"),
    # Hebrew.
    "ש": (800, "M110 560L150 50H380Q690 50 690 560M400 560Q400 270 150 270"),
    "ל": (590, "M110 790V540H480V400Q470 220 260 50"),
    "ו": (300, "M110 560Q170 560 170 480V50"),
    "ם": (670, "M100 560H400Q560 560 560 400V50H140V560"),
    # Arabic, each as it stands alone.
    "س": (1150, "M1060 380V200Q1060 50 950 50Q840 50 840 300Q840 50 720 50Q600 50 600 300V0"
          "Q600 -220 350 -220Q100 -220 100 130"),
    "ل": (680, "M560 740V50Q560 -200 330 -200Q100 -200 100 150"),
    "ا": (280, "M140 740V50"),
    "م": (620, "M250 70Q250 360 400 360Q530 360 530 200Q530 50 380 50Q120 110 120 -60V-290"),
}
JOINED_FORMS = {
    "seen.init": (760, "M660 380V200Q660 50 550 50Q440 50 440 300Q440 50 320 50Q200 50 200 300"
                  "Q200 50 0 50"),
    "lam.medi": (330, "M330 50Q170 50 170 250V740V250Q170 50 0 50"),
    "alef.fina": (320, "M320 50Q140 50 140 250V740"),
    "lam_alef.fina": (700, "M700 50Q520 50 520 330V740V400Q520 50 110 50M160 660L380 150"),
}
FEATURES = """
languagesystem arab dflt;
feature init { sub uni0633 by seen.init; } init;
feature medi { sub uni0644 by lam.medi; } medi;
feature fina { sub uni0627 by alef.fina; } fina;
feature rlig { sub lam.medi alef.fina by lam_alef.fina; } rlig;
"""


def outline(strokes):
    path = Path()
    parse_path(strokes, path.getPen())
    path.stroke(STROKE_WIDTH, LineCap.ROUND_CAP, LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads()
    path.simplify(clockwise=True)
    pen = TTGlyphPen(None)
    path.draw(Cu2QuPen(pen, max_err=1))
    glyph = pen.glyph()
    glyph.recalcBounds(None)
    return glyph


names = {ord(letter): f"uni{ord(letter):04X}" for letter in LETTERS}
shapes = {".notdef": (600, "M100 50H500V650H100Z")}
shapes |= {names[ord(letter)]: shape for letter, shape in LETTERS.items()} | JOINED_FORMS
glyphs = {name: outline(strokes) for name, (_, strokes) in shapes.items()}

font = FontBuilder(1000)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap(names)
font.setupGlyf(glyphs)
font.setupHorizontalMetrics({name: (shapes[name][0], glyphs[name].xMin) for name in glyphs})
font.setupHorizontalHeader(ascent=1000, descent=-350)
font.setupNameTable({"familyName": "Greetings", "styleName": "Regular"})
font.setupOS2(sCapHeight=705, fsType=0)
font.setupPost()
font.addOpenTypeFeatures(FEATURES)
font.save(File(__file__).parent.parent / "fonts" / "greetings.ttf")
