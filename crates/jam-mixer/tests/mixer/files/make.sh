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
make 44100 -use_editlist 0 no-edit-list.m4a
make 48000 -b:a 256k blip.opus
make 48000 -af 'pan=5.1|c2=c0' -b:a 768k surround.opus
# 21 minutes of silence.
ffmpeg -v error -y -f lavfi -i anullsrc=r=8000:cl=mono -t 1260 -frame_size 65535 too-long.flac

# Each file in pips/ is clean.wav, saved or damaged in the way that its name says. That is 3 s, with a
# pip every half second from 0.25 s on. These are the ones that need no editing by hand.
ffmpeg -v error -y -i pips/clean.wav -frame_size 1024 pips/clean.flac
ffmpeg -v error -y -i pips/clean.wav -page_duration 200000 -serial_offset 1 -fflags +bitexact pips/short-pages.ogg
ffmpeg -v error -y -i pips/clean.wav -page_duration 200000 -serial_offset 2 -fflags +bitexact pips/short-pages.opus
ffmpeg -v error -y -i pips/clean.wav -ar 44100 -q:a 6 pips/variable-rate.mp3

# Each file in busy/ is 8 s of noisy hits over a rising tone, so that no two packets are alike.
hits='(random(0)-0.5)*0.4*exp(-mod(t\,0.23)*30)'
busy="aevalsrc=$hits+0.1*sin(2*PI*(220+20*t)*t)|$hits+0.1*sin(2*PI*330*t):d=8"
busy() { ffmpeg -v error -y -f lavfi -i "$busy:s=$1" "${@:2}"; }
busy 44100 -q:a 0 busy/busy.ogg
busy 44100 -q:a 9 busy/busy.mp3
busy 44100 -b:a 48k busy/busy.m4a
busy 48000 -b:a 48k busy/busy.opus
busy 48000 -b:a 32k busy/busy.webm
busy 8000 -ac 1 -sample_fmt s16 busy/busy.flac
