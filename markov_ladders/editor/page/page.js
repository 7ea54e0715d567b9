// The page's elements and its words. Whatever comes from a user is only ever set as text.
import { fillIn } from "./shared.js";

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const options = (pairs) => pairs.map(([value, label]) => element("option", { value }, label));

export let wording = null;
export const say = (key, values = {}) => fillIn(wording.say[key], values);

export function setWording(given) {
  wording = given;
  document.documentElement.lang = wording.language;
  for (const each of all("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of all("[data-name]")) each.setAttribute("aria-label", say(each.dataset.name));
}

// With no text, the message is put away.
export function tell(text = "", { isRefusal = false } = {}) {
  const message = byId("message");
  message.hidden = !text;
  message.classList.toggle("refusal", isRefusal);
  message.firstElementChild.textContent = text;
}

// Makes buttons a set of which one is pressed, at first the first.
export function oneOf(buttons, onPress) {
  const press = (pressed) => {
    for (const button of buttons) button.setAttribute("aria-pressed", button === pressed);
    onPress(pressed);
  };
  for (const button of buttons) button.addEventListener("click", () => press(button));
  press(buttons[0]);
}
