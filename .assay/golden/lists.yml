variants:
  history: {page: /history, shows: restyle-buttons}
  issues: {page: /repos/shop/issues, shows: Refund part of an order}
  decisions: {page: /repos/shop/decisions, shows: Large orders ship for free}
  journal: {page: /repos/shop/journal, shows: Never refund less than nothing}
steps:
  - use: sign-in
    with: {role: viewer, page: "${page}"}
  - expect: {text: "${shows}"}
