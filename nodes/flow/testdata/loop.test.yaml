graph: loop.yaml
cases:
  - name: each turn reads the last one's result, after its wait
    replies:
      poll[0]/check: [{body: busy, request_lacks: last}]
      poll[1]/check: [{body: done, request_contains: last=busy}]
    expect:
      output: {state: done, seen: 2, at: "2025-01-09T09:00:00Z"}

  - name: the limit is a failure, never a result
    replies:
      poll[*]/check: [{body: busy}]
    expect:
      error: {code: max_iterations, node: poll, details: {result: {seen: 3}}}
      nodes: {out: not_started}

  - name: a failed turn ends the loop
    replies:
      poll[0]/check: [{status: 404}]
    expect:
      error: {code: http_status, node: "poll[0]/check"}

  - name: a wait holds the run until its time
    runs:
      - name: first
        clock: still
        expect:
          status: waiting
          nodes: {poll: waiting, "poll[0]/pause": waiting}
          pending: []
          that: run.wakes_at == "2025-01-07T09:00:00Z"
      - resume: first
        after: 23h
        clock: still
        expect: {status: waiting}
      - cancel: first
        expect:
          status: cancelled
          nodes: {poll: cancelled, "poll[0]/pause": cancelled}
