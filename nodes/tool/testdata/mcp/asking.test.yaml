graph: asking.yaml

cases:
  - name: the rejection of the paired tool holds the step up
    models: {desk: [{calls: [{tool: reply}]}, {text: Fixed.}]}
    replies: {tracker: [{}]}
    decisions: {tracker: [reject]}
    expect: {status: waiting, pending: [{kind: approval, node: send}]}

  - name: the rejection of a read does not
    models: {desk: [{calls: [{tool: search}]}, {text: Fixed.}]}
    replies: {tracker: [{}], send: [{}]}
    decisions: {tracker: [reject]}
    expect: {status: succeeded}
