# Screenshots before and after a restyle. All scenarios but the first are masked, to keep the baseline small.
mask: [{css: "[id^=scenario-] ~ [id^=scenario-]"}]
steps:
  - use: sign-in
    with: {role: maintainer, page: /repos/shop/changes/3}
  - expect: {role: button, name: Regenerate}
