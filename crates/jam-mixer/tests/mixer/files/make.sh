#!/usr/bin/env bash
# Makes the files beside it, with ffmpeg and sox. Each is 0.3 s with a 2 kHz blip whose peak is at 0.1 s.
set -euo pipefail
cd "$(dirname "$0")"
blip='aevalsrc=0.5*cos(2*PI*2000*(t-0.1))*exp(-pow((t-0.1)*1500\,2)):d=0.3'
make() { ffmpeg -v error -y -f lavfi -i "$blip:s=$1" "${@:2}"; }
make 8000 -c:a pcm_u8 8-bit.wav
make 11025 -c:a pcm_s24le 24-bit.wav
make 8000 -c:a pcm_s32le 32-bit.wav
make 8000 -c:a pcm_f32le -f wav FLOAT.WAV
make 8000 -f wav - | cat >piped.wav
make 8000 -f s16le - | sox -t raw -r 8000 -e signed -b 16 -c 1 - -t wav - 2>/dev/null | cat >piped-sox.wav
make 16000 plain.aiff
make 96000 -af 'pan=5.1|c2=c0' surround.flac
make 44100 -af 'pan=5.1|c2=c0' -c:a libvorbis surround.ogg
make 44100 -ac 2 -c:a libvorbis -f ogg vorbis-with-wrong-name.mp3
make 44100 -ac 2 gapless.mp3
make 44100 -write_xing 0 no-header.mp3
make 44100 -f lavfi -i color=red:s=16x16:d=0.04 -map 0 -map 1 -c:v png -metadata title=Café cover-art.mp3
make 48000 -f lavfi -i color=red:s=16x16:d=0.04 -map 0 -map 1 -c:v png -disposition:v attached_pic cover-art.flac
make 44100 -f lavfi -i color=red:s=16x16:d=0.04 -map 0 -map 1 -c:v png -disposition:v attached_pic aac.m4a
make 44100 -c:a alac alac.m4a
make 48000 unsupported.opus
# 21 minutes of silence.
ffmpeg -v error -y -f lavfi -i anullsrc=r=8000:cl=mono -t 1260 -frame_size 65535 too-long.flac
