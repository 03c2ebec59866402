graph: each.yaml
cases:
  - name: results keep the items' order, and a body reads what is upstream of its owner
    input: {orders: [{id: 9007199254740993, kg: 1}, {id: 2, kg: 2}, {id: 3, kg: 3}]}
    replies:
      each[0]/charge: [{body: first, request_contains: ["/9007199254740993", '"eur":10']}]
      each[*]/charge: [{body: other}]
    expect:
      output: [{index: 0, charged: first, rate: 10}, {index: 1, charged: other, rate: 10}, {index: 2, charged: other, rate: 10}]
      nodes: {"each[2]/charge": succeeded, "each[2]/ask": skipped}
      that:
        - len(uniq(map(effects, .key))) == 3
        - nodes["each[1]/charge"].body == "other"

  - name: no items
    input: {orders: []}
    expect: {output: []}

  - name: items that are not a list
    input: {orders: {id: 1}}
    expect:
      error: {code: expression_failed, node: each}
      that: run.error.message contains "must give a list"

  - name: an approval in item 3 shows on the run, which resumes there
    runs:
      - name: first
        input: {orders: [{id: 0, kg: 1}, {id: 1, kg: 1}, {id: 2, kg: 1}, {id: 3, kg: 90}, {id: 4, kg: 1}]}
        replies:
          each[*]/charge: [{body: paid}]
        expect:
          status: waiting
          pending: [{node: "each[3]/ask", kind: approval, form: true, reason: "Charge order 3?"}]
          nodes: {each: waiting, "each[3]/ask": waiting, "each[4]/charge": succeeded}
      - resume: first
        decisions:
          each[3]/ask: [approve]
        replies:
          each[3]/charge: [{body: late}]
        expect:
          that:
            - map(output, .charged) == ["paid", "paid", "paid", "late", "paid"]
            - len(effects) == 5

  - name: items that wait count against concurrency
    input: {orders: [{id: 0, kg: 90}, {id: 1, kg: 90}, {id: 2, kg: 1}]}
    expect:
      pending: [{node: "each[0]/ask"}, {node: "each[1]/ask"}]
      nodes: {"each[2]/size": not_started}

  - name: a failed item fails the node once the others have finished
    input: {orders: [{id: 0, kg: 1}, {id: 1, kg: 1}, {id: 2, kg: 1}]}
    replies:
      each[0]/charge: [{status: 402}]
      each[*]/charge: [{body: paid}]
    expect:
      error: {code: http_status, node: "each[0]/charge", details: {count: 1, failed: [{index: 0}]}}
      effects: [{status: failed}, {status: delivered}, {status: delivered}]
      events: [{type: item.failed, node: each, data: {index: 0}}, item.finished, item.finished, {type: node.failed, node: each}]
      that:
        - run.error.message endsWith "(1 of 3 items failed)"
        - run.error.details.results[2].charged == "paid"

  - name: a write in doubt holds only its own item
    input: {orders: [{id: 0, kg: 1}, {id: 1, kg: 1}]}
    replies:
      each[0]/charge: [{error: cut}]
      each[1]/charge: [{}]
    expect:
      pending: [{node: "each[0]/charge", kind: in_doubt}]
      effects: [{status: in_doubt}, {status: delivered}]
