// Dash's controls take no ARIA attributes, and it marks radio buttons up as a list box's options.
(() => {
  const LISTS = ".dash-radioitems, .dash-checklist";
  const UNNAMED = `:is(${LISTS}, [role=slider], .dash-dropdown-focus-target,
    .dash-range-slider-input):not([aria-label])`;

  function repair() {
    for (const option of document.querySelectorAll(`:is(${LISTS}) > [aria-selected]`)) {
      option.removeAttribute("role");
      option.removeAttribute("aria-selected");
    }
    // The button beside it opens the same chooser.
    for (const chooser of document.querySelectorAll(".field input[type=file]")) chooser.hidden = true;
    for (const control of document.querySelectorAll(UNNAMED)) {
      const label = control.closest(".field, [role=group]")?.querySelector("label");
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
