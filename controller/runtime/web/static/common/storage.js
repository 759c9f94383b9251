// What this browser keeps between visits. A browser that refuses storage simply forgets.

export function recall(name) {
  try {
    return localStorage.getItem(`lumiboard.${name}`);
  } catch {
    return null;
  }
}

export function store(name, value) {
  try {
    localStorage.setItem(`lumiboard.${name}`, value);
  } catch {
    // The value still serves for this visit.
  }
  return value;
}
