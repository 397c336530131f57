// Folders of files that are fetched when they are needed: the game's assets, and the player's songs.
//
// folders.rs describes each export. Audio stays here, outside the game's memory, which could never
// give it back. All other files are read when their folder is opened.

/** Each folder is a map from a path to `{ size, read, bytes }`. Audio has no `bytes`. */
const folders = new Map();
/** By number: `{ bytes, received, error }`. */
const downloads = new Map();
let downloadsStarted = 0;
/** The key and the name of a folder that the player has chosen, until the game takes it. */
let chosenFolder = null;
let foldersChosen = 0;

/** The manifests and charts in a player's folder. A larger file is something else. */
const SONG_DESCRIPTION = /\.(toml|midi?|kar|sm|ssc|osu|ini)$/i;
const MAX_DESCRIPTION_BYTES = 32 << 20;

/** Reads a stream of `size` bytes into one array, and calls `onProgress` with how many have come. */
async function readAll(stream, size, onProgress) {
  const readOn = readerInPlace(stream) ?? copyingReader(stream);
  let filled = new Uint8Array(new ArrayBuffer(size), 0, 0);
  while (filled.length < size) {
    filled = await readOn(filled);
    onProgress(filled.length);
  }
  return filled;
}

// Each of these two gives a function that takes the part of a buffer that is filled, and returns a
// longer part. The first makes no garbage, which would be as large as the file. Safari lacks it.

function readerInPlace(stream) {
  try {
    const reader = stream.getReader({ mode: "byob" });
    return async ({ buffer, length }) => {
      const { done, value } = await reader.read(new Uint8Array(buffer, length));
      if (done) throw new Error("it broke off");
      return new Uint8Array(value.buffer, 0, length + value.length);
    };
  } catch {
    return null;
  }
}

function copyingReader(stream) {
  const reader = stream.getReader();
  return async ({ buffer, length }) => {
    const { done, value } = await reader.read();
    if (done) throw new Error("it broke off");
    new Uint8Array(buffer).set(value, length);
    return new Uint8Array(buffer, 0, length + value.length);
  };
}

async function fetchFile(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

export async function open_assets(key, audioExtensions) {
  try {
    const index = await (await fetchFile("assets/index.json", { cache: "no-cache" })).json();
    const packs = new Map();
    const fetchPack = async (url) => new Uint8Array(await (await fetchFile(url)).arrayBuffer());
    const readFromPack = async (url, start, size) => {
      if (!packs.has(url)) packs.set(url, fetchPack(url));
      // One that has failed is fetched again for the next file.
      packs.get(url).catch(() => packs.delete(url));
      return (await packs.get(url)).subarray(start, start + size);
    };
    const files = new Map();
    for (const { path, size, url, start } of index.folders[key]) {
      const read = start === undefined
        ? async (onProgress) => readAll((await fetchFile(url)).body, size, onProgress)
        : () => readFromPack(url, start, size);
      files.set(path, { size, read });
    }
    const isAudio = (path) => audioExtensions.includes(path.split(".").pop().toLowerCase());
    await addFolder(key, files, (path) => !isAudio(path));
  } catch (error) {
    console.error(error);
    throw new Error("The game could not be downloaded. Check your connection, and try again.");
  }
}

async function addFolder(key, files, isNeededNow) {
  const needed = [...files].filter(([path, file]) => isNeededNow(path, file));
  await Promise.all(needed.map(async ([, file]) => (file.bytes = await file.read(() => {}))));
  folders.set(key, files);
}

export function choose_folder() {
  const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  input.onchange = () => openChosenFolder([...input.files]);
  input.click();
}

async function openChosenFolder(chosen) {
  const files = new Map();
  let name = "That folder";
  for (const file of chosen) {
    // A phone may give plain files, with no folder.
    const [first, ...rest] = (file.webkitRelativePath || `${name}/${file.name}`).split("/");
    name = first;
    const read = (onProgress) => readAll(file.stream(), file.size, onProgress);
    files.set(rest.join("/"), { size: file.size, read });
  }
  const key = `chosen ${++foldersChosen}`;
  const describesSong = (path, file) =>
    SONG_DESCRIPTION.test(path) && file.size <= MAX_DESCRIPTION_BYTES;
  // A folder that cannot be read has no songs, and the game says so.
  await addFolder(key, files, describesSong).catch(console.error);
  chosenFolder = [key, name];
}

export function take_chosen_folder() {
  const folder = chosenFolder;
  chosenFolder = null;
  return folder;
}

export function list_folder(key, prefix) {
  return [...(folders.get(key)?.keys() ?? [])].filter((path) => path.startsWith(prefix));
}

export function read_file(key, path) {
  return folders.get(key)?.get(path)?.bytes;
}

export function size_of_file(key, path) {
  return folders.get(key)?.get(path)?.size;
}

export function start_download(key, path) {
  const download = { bytes: null, received: 0, error: null };
  const reading = folders.get(key).get(path).read((received) => (download.received = received));
  reading.then(
    (bytes) => (download.bytes = bytes),
    (error) => (download.error = error.message),
  );
  downloads.set(++downloadsStarted, download);
  return downloadsStarted;
}

export function bytes_so_far(number) {
  const { bytes, received, error } = downloads.get(number);
  if (error !== null) throw error;
  return bytes ? undefined : received;
}

export function read_download(number, start, buffer) {
  buffer.set(downloads.get(number).bytes.subarray(start, start + buffer.length));
}

export function end_download(number) {
  downloads.delete(number);
}
