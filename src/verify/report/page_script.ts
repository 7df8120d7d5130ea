/** Steps through the report. It only ever moves markup that is already in the page. */
export const PAGE_SCRIPT = `
const steps = [...document.querySelectorAll("nav button")];
const scenarioOf = (step) => step.closest("details");
const labelOf = (element) => element.querySelector(".label").textContent;
const entryTo = (scenario) =>
  scenario?.querySelector("button.failed") ?? scenario?.querySelector("button");
let current;

function show(step) {
  if (!step) return;
  current?.removeAttribute("aria-current");
  current = step;
  step.setAttribute("aria-current", "step");
  scenarioOf(step).open = true;
  step.focus({ preventScroll: true });
  step.scrollIntoView({ block: "nearest" });
  document.querySelector("h2").textContent = labelOf(scenarioOf(step)) + " › " + labelOf(step);
  const view = document.getElementById(step.dataset.view).content.cloneNode(true);
  document.getElementById("view").replaceChildren(view);
  history.replaceState(null, "", "#" + steps.indexOf(step));
}

const moves = {
  ArrowRight: (at) => steps[at + 1],
  ArrowLeft: (at) => steps[at - 1],
  ArrowDown: () => entryTo(scenarioOf(current).nextElementSibling),
  ArrowUp: () => entryTo(scenarioOf(current).previousElementSibling),
  Home: () => scenarioOf(current).querySelector("button"),
  End: () => scenarioOf(current).querySelector("li:last-child button"),
  f: (at) => [...steps.slice(at + 1), ...steps].find((step) => step.matches(".failed")),
};

addEventListener("keydown", (event) => {
  const move = moves[event.key] ?? moves[event.key.toLowerCase()];
  if (!move || !current || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(move(steps.indexOf(current)));
});

document.querySelector("nav").addEventListener("click", (event) => {
  const summary = event.target.closest("summary");
  if (summary) event.preventDefault();
  show(summary ? entryTo(summary.parentElement) : event.target.closest("button"));
});

show(steps[parseInt(location.hash.slice(1))] ?? entryTo(document.querySelector("details")));
`;
