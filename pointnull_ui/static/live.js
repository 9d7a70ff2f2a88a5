// Follows Streamlit's own sliders while they move, and fetches the frames for them from Python.
// The rerun on release is the truth: if previews fail, only they are lost.
const CLIENT = Math.random().toString(36).slice(2);
const MOST_IN_FLIGHT = 3, MOST_KEPT = 240;

// Streamlit adds a history entry for each new setting, which would bury the Back button.
window.pointnullPush ??= history.pushState.bind(history);
history.pushState = (state, title, url) => new URL(url, location).pathname === location.pathname
  ? history.replaceState(state, title, url) : window.pointnullPush(state, title, url);

class Live {
  constructor(parent) {
    this.stage = new Stage(parent, () => this.update());
    this.frames = new Map();
    this.inFlight = new Set();
    this.asked = this.shown = this.notBefore = 0;
    this.observer = new MutationObserver(() => this.update());
    this.observer.observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
    this.onFocus = () => this.update();
    document.addEventListener("focusin", this.onFocus);
    window.pointnullPlotly.then(() => this.paint());
  }

  // A rerun has answered.
  receive(content) {
    this.stage.matchTheme(content.dark);
    const moved = this.content && JSON.stringify(this.fixed(content)) === JSON.stringify(this.fixed(this.content));
    this.content = content;
    this.failed = false;
    this.frames.clear();
    // If the hand has moved on since the release, the preview on show is newer than this frame.
    if (!moved || !content.address || this.atRest()) this.show(content.frame, ++this.asked);
    else this.current = null;
    this.update();
  }

  fixed({ address, settings, sliders }) {
    return [address, Object.entries(settings).filter(([name]) => !(name in sliders))];
  }

  settings() {
    const now = { ...this.content.settings };
    for (const [name, { key }] of Object.entries(this.content.sliders)) {
      now[name] = document.querySelector(`.st-key-${key} input[type=range]`)?.ariaValueText ?? now[name];
    }
    return now;
  }

  atRest(settings = this.settings()) {
    return Object.keys(settings).every(name => settings[name] === this.content.settings[name]);
  }

  request(settings) {
    const { address, settings: rest } = this.content;
    return JSON.stringify({ page: address, settings, rest, charts: this.stage.visible });
  }

  update() {
    if (!this.content || this.closed) return;
    const settings = this.settings(), resting = this.atRest(settings);
    this.stage.answer.ariaBusy = String(!resting);
    const frame = resting || this.failed ? this.content.frame : this.frames.get(this.request(settings));
    if (frame) this.show(frame, frame === this.current ? this.shown : ++this.asked);
    else if (this.content.address) this.fetch(this.request(settings));
    this.paint();
    if (resting) this.fetchNeighbours();
  }

  // On a quiet server, have the answer to the next arrow key ready.
  fetchNeighbours() {
    const { address, settings, sliders } = this.content;
    if (!address || this.pause || this.failed) return;
    for (const [name, { key, options }] of Object.entries(sliders)) {
      if (!document.activeElement?.matches(`.st-key-${key} input:focus-visible`)) continue;
      const at = options.indexOf(settings[name]);
      for (const next of [options[at + 1], options[at - 1]]) {
        const body = this.request({ ...settings, [name]: next });
        if (at >= 0 && next && !this.frames.has(body)) this.fetch(body, true);
      }
    }
  }

  async fetch(body, ahead = false) {
    const wait = this.notBefore - performance.now();
    if (wait > 0) {
      clearTimeout(this.retry);
      this.retry = setTimeout(() => this.update(), wait + 1);
    }
    if (wait > 0 || this.inFlight.has(body) || this.inFlight.size >= (this.pause ? 1 : MOST_IN_FLIGHT)) return;
    const turn = ahead ? 0 : ++this.asked, { content } = this, sent = performance.now();
    this.inFlight.add(body);
    this.notBefore = sent + Math.max(this.pause ?? 0, 8);
    try {
      const reply = await fetch(new URL("live/preview", BASE),
        { method: "POST", body, headers: { "X-Client": CLIENT }, signal: AbortSignal.timeout(3000) });
      if (!reply.ok && reply.status !== 429) throw new Error(reply.status);
      this.pause = Number(reply.headers.get("X-Pause"));
      this.notBefore = Math.max(this.notBefore, sent + this.pause + (reply.ok ? 0 : 250));
      const frame = reply.ok && await reply.json();
      if (frame && content === this.content) {
        if (this.frames.size >= MOST_KEPT) this.frames.delete(this.frames.keys().next().value);
        this.frames.set(body, frame);
        if (turn > this.shown) this.show(frame, turn);
      }
    } catch {
      this.failed = content === this.content;  // until the next release
    }
    this.inFlight.delete(body);
    this.update();
  }

  show(frame, turn) {
    this.shown = turn;
    if (frame === this.current) return;
    this.current = frame;
    this.stage.show(frame);
  }

  // What is on screen is drawn with the next frame, and the rest once the hand is still.
  paint() {
    if (!window.Plotly || this.closed) return;
    this.stage.draw(false);
    clearTimeout(this.later);
    this.later = setTimeout(() => this.atRest() && this.stage.draw(true), 300);
  }

  close() {
    this.closed = true;
    clearTimeout(this.later);
    this.observer.disconnect();
    document.removeEventListener("focusin", this.onFocus);
    this.stage.remove();
  }
}

export default function ({ parentElement, data }) {
  const live = parentElement.live ??= new Live(parentElement);
  live.receive(JSON.parse(new TextDecoder().decode(data)));
  return () => {
    live.close();
    delete parentElement.live;
  };
}
