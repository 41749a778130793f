// Brings a lesson's static page to life. All HTML here was sanitised by the kernel.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, onclick) => make("button", { type: "button", onclick }, text);

function pageThrough(deck) {
  const slides = [...deck.children];
  if (!slides.length) return;
  let at = 0;
  const place = make("span", { role: "status" });
  const previous = button("‹ Previous", () => show(at - 1));
  const next = button("Next ›", () => show(at + 1));
  const full = button("Full screen", () =>
    document.fullscreenElement ? document.exitFullscreen() : deck.requestFullscreen(),
  );

  function show(wanted) {
    at = Math.max(0, Math.min(slides.length - 1, wanted));
    for (const [number, slide] of slides.entries()) slide.inert = number !== at;
    place.textContent = `Slide ${at + 1} of ${slides.length}`;
    previous.ariaDisabled = at === 0;
    next.ariaDisabled = at === slides.length - 1;
  }

  deck.append(make("div", { className: "evalnb-lesson-bar" }, previous, place, next, full));
  Object.assign(deck, { tabIndex: 0, role: "group", ariaLabel: "Slides" });
  deck.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(at + step);
  });
  show(0);
}

function offerCopy(starter) {
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(starter.dataset.starter);
    copy.textContent = "Copied";
  });
  if (navigator.clipboard) starter.append(make("div", { className: "evalnb-lesson-bar" }, copy));
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function mark(question, { verdict, best, chosen, explanation }) {
  for (const input of question.querySelectorAll("input")) {
    input.disabled = true;
    input.checked = input.value === chosen;
    const label = input.parentElement;
    if (input.value === best) {
      label.dataset.mark = "right";
      label.append(make("b", {}, input.checked ? `✓ ${verdict}` : "The answer"));
    } else if (input.checked) {
      label.dataset.mark = "wrong";
      label.append(make("b", {}, `✗ ${verdict}`));
    }
  }
  if (verdict && !chosen) question.append(make("p", {}, make("b", {}, verdict)));
  if (explanation) question.append(make("blockquote", { innerHTML: explanation }));
}

function answerable(form, model) {
  const count = form.querySelectorAll("fieldset").length;
  const chosen = () => Object.fromEntries(new FormData(form));
  const unanswered = () => count - Object.keys(chosen()).length;
  const status = make("span", { role: "status" });
  const action = button("", submit);
  let warned = false;

  function submit() {
    if (unanswered() && !warned) {
      warned = true;
      status.textContent = `${unanswered()} not answered. You can submit only once.`;
      action.textContent = "Submit anyway";
    } else {
      status.textContent = "Submitting… If nothing happens, run this cell again.";
      model.send({ submit: chosen() });
    }
  }

  function showChosen() {
    if (model.get("marked").questions) return;
    for (const input of form.querySelectorAll("input")) {
      input.disabled = false;
      input.checked = model.get("chosen")[input.name] === input.value;
    }
    warned = false;
    status.textContent = count ? `${count - unanswered()} of ${count} answered` : "";
    action.textContent = count ? "Submit answers" : "Done";
  }

  function showMarked() {
    const { questions, summary, file } = model.get("marked");
    if (!questions) return;
    for (const question of form.querySelectorAll(".evalnb-question")) {
      mark(question, questions[question.dataset.id]);
    }
    status.textContent = summary;
    action.textContent = "Download answers to hand in";
    action.onclick = () => download(file);
    action.hidden = !count;
  }

  form.append(make("div", { className: "evalnb-lesson-bar evalnb-lesson-submit" }, action, status));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", () => {
    model.set("chosen", chosen());
    model.save_changes();
  });
  model.on("change:chosen", showChosen);
  model.on("change:marked", showMarked);
  showChosen();
  showMarked();
}

export default {
  render({ model, el }) {
    el.innerHTML = model.get("html");
    el.dataset.lmSuppressShortcuts = "true";
    for (const deck of el.querySelectorAll(".evalnb-slides")) pageThrough(deck);
    for (const starter of el.querySelectorAll("[data-starter]")) offerCopy(starter);
    for (const form of el.querySelectorAll("form")) answerable(form, model);
  },
};
