// The browser's local storage. page.rs describes the exports.

export function read_item(key) {
  try {
    return localStorage.getItem(key);
  } catch (error) {
    throw error.name;
  }
}

export function write_item(key, text) {
  try {
    if (text === undefined) {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, text);
    }
  } catch (error) {
    throw error.name;
  }
}

export function write_item_leaving(key, text, spare) {
  // No browser tells how much is free. So that much is taken first, and given back afterwards.
  const ballast = `${key}.ballast`;
  try {
    if (spare > 0) write_item(ballast, " ".repeat(spare));
    write_item(key, text);
  } finally {
    write_item(ballast, undefined);
  }
}

/** It is called only when the storage is full, so it is not denied. */
export function list_items(prefix) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.map((key) => key.slice(prefix.length));
}
