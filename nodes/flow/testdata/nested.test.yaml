graph: nested.yaml
cases:
  - name: an inner body reads its own item, and the nodes of the outer one
    input: {rows: [[1, 2], [3]]}
    decisions:
      rows[*]/cells[*]/ask: [approve]
    expect:
      output: [["0.0: 12", "0.1: 6"], ["1.0: 4"]]

  - name: a failure closes its item's question, and an error port in a body handles it
    input: {rows: [[0], [3]]}
    decisions:
      rows[1]/cells[*]/ask: [approve]
    expect:
      status: succeeded
      output: ["rows[0]/cells[0]/share", ["1.0: 4"]]
      nodes: {"rows[0]/cells[0]/ask": cancelled, "rows[0]/excuse": succeeded}
      pending: []
