// Dash's controls take no ARIA attributes, and it marks radio buttons up as a list box's options.
(() => {
  const LISTS = ".dash-radioitems, .dash-checklist";
  const UNNAMED = `:is(${LISTS}, [role=slider], .dash-dropdown-focus-target, .field input[type=file],
    .dash-range-slider-input):not([aria-label])`;

  function repair() {
    for (const option of document.querySelectorAll(`:is(${LISTS}) > [aria-selected]`)) {
      option.removeAttribute("role");
      option.removeAttribute("aria-selected");
    }
    for (const control of document.querySelectorAll(UNNAMED)) {
      const label = control.closest(".field, [role=group]")?.querySelector("label, button");
      control.setAttribute("aria-label", label?.textContent || "Choices");
      control.removeAttribute("aria-hidden");
      if (control.matches(LISTS))
        control.setAttribute("role", control.matches(".dash-checklist") ? "group" : "radiogroup");
    }
  }

  let timer;
  new MutationObserver(() => {
    timer ??= setTimeout(() => {
      timer = undefined;
      repair();
    }, 100);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["aria-selected"] });
})();
