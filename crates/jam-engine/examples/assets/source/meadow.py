"""Draws the art of the `pixel_art` example into ../art/meadow. It needs Pillow.

The animations are saved as Aseprite exports a sheet: trimmed frames in a row, and a JSON hash.
"""

import json
from pathlib import Path

from PIL import Image

FOLDER = Path(__file__).parent.parent / "art" / "meadow"
TILE = 16
PALETTE = {
    "k": "#1d2b3a", "w": "#fff6e6", "y": "#ffd43b", "o": "#f08c3a", "r": "#ff5c8a",
    "l": "#b6ec6a", "g": "#62c25a", "G": "#2f8a55", "t": "#5fe3c1", "T": "#2aa79b",
    "b": "#a8693f", "B": "#8a5236", "d": "#633a30", "s": "#c9a27e", "c": "#d9efff",
}


def picture(text):
    """A picture from rows of the palette's letters. A full stop is transparent."""
    rows = text.split()
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                image.paste(PALETTE[letter], (x, y, x + 1, y + 1))
    return image


def on_tile(art, left, top):
    tile = Image.new("RGBA", (TILE, TILE))
    tile.alpha_composite(art, (left, top))
    return tile


def earth(surface_at):
    """A tile of grass over soil. `surface_at` gives the row at which a column's grass starts."""
    fringe = [4, 5, 5, 4, 3, 4, 6, 5, 4, 4, 3, 5, 6, 5, 4, 3]
    rows = []
    for y in range(TILE):
        row = ""
        for x in range(TILE):
            depth = y - surface_at(x)
            is_speck = (x * x * 3 + y * y * 5 + x * y) % 23 == 1
            soil = "B" if is_speck else "b"
            layers = "l" + "g" * (fringe[x] - 1) + "GB"
            row += "." if depth < 0 else layers[depth] if depth < len(layers) else soil
        rows.append(row)
    return picture(" ".join(rows))


STONE = picture(".ssss.. swsssB. ssssssB BsssssB .BBBBB.")
FLOWER = picture("..r.. .ryr. ..r.. ..G.g g.GG. .GG.. ..G..")
TUFT = picture("...l... l..g..l .g.g.g. .GgGgG.")
CLOUD = picture("""
    ..............wwwww............. ............wwwwwwwww........... .....wwww..wwwwwwwwwww..........
    ...wwwwwwwwwwwwwwwwwww.wwww..... ..wwwwwwwwwwwwwwwwwwwwwwwwww.... .wwwwwwwwwwwwwwwwwwwwwwwwwwwww..
    wwwwwwwwwwwwwwwwwwwwwwwwwwwwwww. cwwwwwcccwwwwwwwwwwcccwwwwwwwwwc .cccccccccccccccccccccccccccccc.
""")


def save_tiles():
    soil = earth(lambda x: -99)
    stony = soil.copy()
    stony.alpha_composite(STONE, (4, 6))
    tiles = [
        earth(lambda x: 0),
        soil,
        stony,
        earth(lambda x: TILE - 1 - x),
        earth(lambda x: -1 - x),
        on_tile(FLOWER, 5, 9),
        on_tile(TUFT, 4, 12),
        on_tile(CLOUD.crop((0, 0, 16, 9)), 0, 4),
        on_tile(CLOUD.crop((16, 0, 32, 9)), 0, 4),
    ]
    sheet = Image.new("RGBA", (TILE * len(tiles), TILE))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (TILE * index, 0))
    sheet.save(FOLDER / "meadow.png", optimize=True)


def save_sheet(name, frames, tag):
    """`frames` are each a drawing and its milliseconds."""
    crops = [drawing.crop(drawing.getbbox()) for drawing, _ in frames]
    sheet = Image.new("RGBA", (sum(crop.width for crop in crops), max(c.height for c in crops)))
    entries = {}
    x = 0
    for number, ((drawing, duration), crop) in enumerate(zip(frames, crops)):
        left, top, _, _ = drawing.getbbox()
        size = {"w": crop.width, "h": crop.height}
        entries[f"{name} {number}.aseprite"] = {
            "frame": {"x": x, "y": 0} | size,
            "rotated": False,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": top} | size,
            "sourceSize": {"w": drawing.width, "h": drawing.height},
            "duration": duration,
        }
        sheet.paste(crop, (x, 0))
        x += crop.width
    meta = {
        "image": f"{name}.png",
        "size": {"w": sheet.width, "h": sheet.height},
        "frameTags": [{"from": 0, "to": len(frames) - 1} | tag],
    }
    sheet.save(FOLDER / f"{name}.png", optimize=True)
    text = json.dumps({"frames": entries, "meta": meta}, indent=1)
    (FOLDER / f"{name}.json").write_text(text + "\n")


def save_frog():
    head = """..kkk....kkk.. .kwwwk..kwwwk. .kwkwkkkkwkwk. .ktwttttttwtk. kttttttttttttk
              ktrtkttttktrtk kttttkkkkttttk """
    crouched = picture(head + "kTTtwwwwwwtTTk kkkkkkkkkkkkkk")
    seated = picture(head + ".kTtwwwwwwtTk. kTtkwwwwwwktTk kttTkwwwwkTttk kkkkkkkkkkkkkk")
    leaping = picture(
        head + "ktkTwwwwwwTktk .k.kwwwwwwk.k. ...kTwwwwTk... ..kttkkkkttk.. .kttk....kttk. .kkk......kkk."
    )
    frames = []
    for art, lift, duration in [(crouched, 0, 120), (seated, 0, 60), (leaping, 4, 60), (leaping, 8, 140)]:
        drawing = Image.new("RGBA", (16, 24))
        drawing.alpha_composite(art, (1, 24 - lift - art.height))
        frames.append((drawing, duration))
    save_sheet("frog", frames, {"name": "hop", "direction": "pingpong"})


def save_butterfly():
    poses = [
        "oo.....oo oyyo.oyyo oyyykyyyo .oyykyyo. .oyokoyo. ..o...o..",
        "..o...o.. .oyo.oyo. .oyykyyo. ..oykyo.. ..ookoo.. .........",
        "...o.o... ...y.y... ...yky... ...oko... ....k.... .........",
    ]
    frames = [(on_tile(picture(pose), 4, 5), 80) for pose in poses]
    save_sheet("butterfly", frames, {"name": "flutter", "direction": "pingpong"})


def save_sign():
    top = ["..kkkkkkkkkkkkkk..", ".kssssssssssssssk.", "ksybbbBbbbbBbbbysk", "ksbBddddddddddBbsk"]
    middle = ["ksbdwwwwwwwwwwdbsk"] * 10
    bottom = ["ksbBddddddddddBbsk", "kBybbbBbbbbBbbbyBk", ".kBBBBBBBBBBBBBBk.", "..kkkkkkkkkkkkkk.."]
    picture(" ".join(top + middle + bottom)).save(FOLDER / "sign.png", optimize=True)


save_tiles()
save_frog()
save_butterfly()
save_sign()
