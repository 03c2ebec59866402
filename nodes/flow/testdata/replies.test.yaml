graph: replies.yaml
cases:
  - name: each item settles its own owner
    conversation: c1
    models:
      each[0]/writer: [{calls: [{tool: send}]}]
      each[1]/writer: [{text: Hello.}]
    replies:
      each[0]/send: [{}]
      each[1]/reply: [{}]
    expect:
      effects:
        - {node: "each[0]/send", status: delivered}
        - {node: "each[0]/reply", status: superseded, owner: "each[0]/send"}
        - {node: "each[1]/reply", status: delivered}
      memory: []

  - name: the same write in another item is no repeat, and each has its own budget
    models:
      each[*]/writer: [{calls: [{tool: send}], usage: {input_tokens: 15, output_tokens: 5}}]
    replies:
      each[*]/send: [{}]
    expect:
      status: succeeded
      that:
        - count(effects, .status == "delivered") == 2
        - run.usage.input_tokens == 30
        - nodes["each[1]/writer"].usage.input_tokens == 15
