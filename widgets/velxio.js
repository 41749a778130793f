// Velxio in a frame, spoken to by postMessage. Only that frame, at that origin, is heard.

const READY_SECONDS = 30;
const REPLY_SECONDS = 5;

const MARKUP = `
  <form class="evalnb-velxio-bar">
    <label>Student <input required pattern=".*\\S.*" autocomplete="off"></label>
    <button disabled>Take the work</button>
    <span role="status">Waiting for Velxio…</span>
  </form>
  <iframe title="Velxio simulator" referrerpolicy="no-referrer"
    sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-downloads"></iframe>`;

function connect(frame, origin, signal, onReady) {
  const waiting = new Map();
  const send = (type, fields) =>
    frame.contentWindow?.postMessage({ ...fields, type: `elemes:${type}` }, origin);

  function hear(event) {
    if (event.origin !== origin || event.source !== frame.contentWindow) return;
    if (event.data?.type === "velxio:ready") onReady();
    else waiting.get(event.data?.type)?.(event.data);
  }
  window.addEventListener("message", hear, { signal });

  const ask = (what) =>
    new Promise((resolve, reject) => {
      waiting.set(`velxio:${what}`, resolve);
      setTimeout(reject, REPLY_SECONDS * 1000);
      send(`get_${what}`);
    });
  return { send, ask };
}

function render({ model, el }) {
  el.classList.add("evalnb-velxio");
  el.innerHTML = MARKUP;
  const [form, name, button, status, frame] = el.querySelectorAll("form,input,button,span,iframe");
  const address = new URL(model.get("address"));
  if (!["http:", "https:"].includes(address.protocol)) return; // a saved notebook can hold anything
  const say = (words) => {
    status.textContent = words;
  };
  const closing = new AbortController();
  const patience = setTimeout(say, READY_SECONDS * 1000, `No Velxio answers at ${address.origin}.`);

  let loaded = false;
  const velxio = connect(frame, address.origin, closing.signal, () => {
    // Velxio repeats "ready" until it hears from us; loading twice would undo the student's work.
    velxio.send("set_embed_mode", { hideAuth: true });
    if (loaded) return;
    loaded = true;
    velxio.send("load_code", { files: [{ name: "sketch.ino", content: model.get("code") }] });
    velxio.send("load_circuit", model.get("circuit"));
    clearTimeout(patience);
    button.disabled = false;
    say("Ready.");
  });

  async function take(event) {
    event.preventDefault();
    button.disabled = true;
    say("Asking Velxio…");
    try {
      const replies = await Promise.all(["source_code", "serial_log", "wires"].map(velxio.ask));
      const [{ files }, { log }, { wires }] = replies;
      model.send({ student: name.value, files, log, wires });
    } catch {
      model.send(null);
    }
    button.disabled = false;
  }

  name.value = model.get("student");
  form.addEventListener("submit", take);
  model.on("msg:custom", (message) => say(message.status));
  frame.src = address;
  return () => {
    closing.abort();
    clearTimeout(patience);
  };
}

export default { render };
