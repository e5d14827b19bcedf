// A menu closes on a click elsewhere, on a choice and on Escape, and gives the focus back.
(() => {
  function close() {
    const menu = document.querySelector(".menu[open]");
    if (menu?.contains(document.activeElement)) menu.firstElementChild.focus();
    menu?.removeAttribute("open");
  }

  document.addEventListener("click", (event) => event.target.closest(".menu summary") || close());
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
})();
