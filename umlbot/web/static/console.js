// The pages work without this. It keeps the live ones current, and serves two kinds of button.
"use strict";

const PAUSE_MS = 2000;

function isBeingRead(part) {
  return !getSelection().isCollapsed || part.querySelector("details[open], :focus-visible");
}

async function refresh(part) {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(15000) });
  if (response.status === 401) return location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) throw new Error(`HTTP ${response.status}`);
  if (fresh.isEqualNode(part) || isBeingRead(part)) return;
  const scrolled = [...part.querySelectorAll(".card")].map((card) => card.scrollLeft);
  part.replaceWith(fresh);
  fresh.querySelectorAll(".card").forEach((card, n) => (card.scrollLeft = scrolled[n] ?? 0));
}

async function keepCurrent() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const part = document.querySelector("#live[data-live]");
    if (!part) return;
    if (document.hidden) continue;
    document.getElementById("stale").hidden = await refresh(part).then(() => true, () => false);
  }
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // Only pages on HTTPS or localhost may write to the clipboard.
    getSelection().selectAllChildren(source);
    button.textContent = "Now press Ctrl+C";
  }
}

document.addEventListener("click", (event) => {
  const { copy: source, confirm: question } = event.target.dataset;
  if (source) copy(event.target);
  if (question && !confirm(question)) event.preventDefault();
});

keepCurrent();
