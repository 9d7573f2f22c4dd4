// Habits of the browser that Streamlit has no setting for.
if (!window.intergroupReady) {
  window.intergroupReady = true;

  // One action is one step of the history. Streamlit adds a step for every change of the address, also for those
  // that only follow from the last one, such as restoring a page's choices.
  let acted = false;
  for (const event of ["click", "keydown", "change"]) {
    addEventListener(event, () => { acted = true; }, true);
  }
  addEventListener("popstate", () => { acted = false; });
  const push = history.pushState.bind(history);
  history.pushState = (...state) => {
    (acted ? push : history.replaceState.bind(history))(...state);
    acted = false;
  };

  window.intergroupPress = (selector) => {
    const looking = setInterval(() => {
      const button = document.querySelector(selector);
      if (button) {
        clearInterval(looking);
        button.click();
      }
    }, 30);
  };

  // On a phone, the menu would stay open over the page that was chosen from it.
  addEventListener("click", (event) => {
    if (event.target.closest("[data-testid=stSidebarNavLink]")) {
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
    }
  }, true);
}
