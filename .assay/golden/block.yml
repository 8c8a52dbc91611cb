# A regression that no screenshot shows, and the block that it earns.
color_scheme: dark
steps:
  - use: sign-in
    with: {role: reviewer, page: /repos/shop/changes/4}
  - expect: {text: "8900", within: {role: region, name: Baseline differences}}
  - fill: {label: Comment, value: The ledger loses the shipping., within: {role: region, name: Your verdict}}
  - click: {role: button, name: Block}
    irreversible: true
  - expect: {text: The ledger loses the shipping., within: {role: region, name: Verdicts}}
