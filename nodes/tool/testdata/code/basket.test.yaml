graph: basket.yaml

cases:
  - name: a step reads the run's input, and a tool its arguments or its own input
    input: {id: 9007199254740993, lines: [{price: {cents: 250}}, {price: {cents: 350}}]}
    models:
      clerk:
        - calls: [{tool: split, args: {people: 0}}]
        - calls: [{tool: split, args: {people: 3}}, {tool: shout, args: {text: "{{ paid }}"}}]
          request_contains: "Error (invalid_result): result.each is Infinity"
        - {text: Done., request_contains: ['{"each":200}', "{{ PAID }}"]}
    expect:
      output: {id: 9007199254740993, cents: 600, at: "2025-01-06T09:00:00.000Z"}
      effects: []
      events: [{type: code.logged, node: total, data: {lines: ["lines: 2"]}}]

  - name: an error names its line, and the log is kept
    input: {lines: [{}]}
    expect:
      status: failed
      error: {code: code_error, node: total, details: {line: 2}}
      events: [{type: code.logged, data: {lines: ["lines: 1"]}}, node.failed]
