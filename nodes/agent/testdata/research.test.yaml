graph: research.yaml
cases:
  - name: "narration: a search, a look-up and its neighbours are three rounds, and none of their text is in the answer"
    models:
      scout:
        - {text: Let me search., calls: [&search {tool: tool_search, args: {query: station}}], tools: [tool_search]}
        - {text: Let me look it up., calls: [{tool: find_station}], tools: [tool_search, find_station, neighbours]}
        - {text: Let me see its neighbours., calls: [&next {tool: neighbours}]}
        - text: Quay and Heath.
    judges: {scout: [{complete: {score: 1, reason: Both.}, request_lacks: Let me}]}
    replies: {find_station: [{body: {id: 7}}], neighbours: [{body: [Quay, Heath]}], publish: [{request_lacks: Let me}]}
    expect:
      events:
        - {type: model.responded, data: {text: Let me search.}}
        - tool.searched
        - model.responded
        - {type: tool.finished, node: find_station}
        - model.responded
        - {type: tool.finished, node: neighbours}
        - model.responded
        - judge.scored
      that: [nodes.scout.text == "Quay and Heath.", nodes.scout.counts.iterations == 4]

  - name: "rewrites: after a rejection, a round of calls is not judged, and the new candidate is"
    models: {scout: [{text: Quay.}, {text: I will check., calls: [*next], request_contains: "complete: One is missing."}, {text: Quay and Heath.}]}
    judges: {scout: [&missing {complete: {score: 0.4, reason: One is missing.}}, {complete: {score: 0.9, reason: Both.}}]}
    replies: {neighbours: [{body: [Quay, Heath]}], publish: [{request_contains: Quay and Heath.}]}
    expect:
      status: succeeded
      that:
        - >-
          map(filter(events, .type in ["model.responded", "judge.scored", "agent.rewriting", "tool.finished"]), .type) ==
          ["model.responded", "judge.scored", "agent.rewriting", "model.responded", "tool.finished", "model.responded", "judge.scored"]
        - nodes.scout.counts.rewrites == 1 && nodes.scout.verdict.score == 0.9

  - name: "rewrites: max_retries 3 gives four candidates, then retries_exhausted, and nothing is delivered"
    models: {scout: [{text: One.}, {text: Two.}, {text: Three.}, {text: Four.}]}
    judges: {scout: [*missing, *missing, *missing, *missing]}
    expect:
      status: failed
      error: {code: retries_exhausted, details: {candidate: {text: Four.}, verdict: {score: 0.4}, counts: {rewrites: 3}}}
      effects: []
      nodes: {publish: not_started}
      events: [judge.scored, agent.rewriting, judge.scored, agent.rewriting, judge.scored, agent.rewriting, judge.scored, node.failed]

  - name: a candidate and its score live for one round
    models: {scout: [{text: Quay.}, {calls: [*search]}, {error: {status: 400}}]}
    judges: {scout: [*missing]}
    expect: {error: {code: provider_error, details: {candidate: null, verdict: null}}}

  - name: a tool that was not promoted is still checked against its schema
    models: {scout: [{calls: [{tool: fares, args: "[]"}]}, {error: {status: 400}, request_contains: must be a JSON object}]}
    expect: {nodes: {fares: not_started}}

  - name: the summary tells each stage, and where the time went
    models:
      scout:
        - {error: {status: 429, retry_after: 20s}, takes: 1s}
        - {calls: [*search], takes: 2s}
        - {text: Quay., takes: 2s}
        - calls: [*next]
        - text: Quay and Heath.
    judges: {scout: [{<<: *missing, takes: 3s}, {complete: {score: 0.9, reason: Both.}, takes: 4s}]}
    replies: {neighbours: [{takes: 8s}], publish: [{takes: 3s}]}
    expect:
      summary:
        time: {model_ms: 5000, retry_wait_ms: 20000, judge_ms: 7000, tools_ms: 11000, people_ms: 0}
        agents:
          - node: scout
            scores: [0.4, 0.9]
            line: >-
              Memory: not used → State: nothing added → ToolSearch: 1 search, promoted find_station, neighbours →
              Judge: 0.40, 0.90 → Loop: 4 iterations, 1 rewrite, 1 provider retry; answered

  - name: the summary shows the stages that did not happen
    models: {scout: [{text: "No.", finish: refused}]}
    expect:
      summary:
        agents:
          - stages: [{happened: false}, {happened: false}, {happened: false}, {happened: false}, {happened: true}]
            line: >-
              Memory: not used → State: nothing added → ToolSearch: no search → Judge: not judged →
              Loop: 1 iteration, 0 rewrites, 0 provider retries; refused

  - name: the result of a tool that was called unpromoted gives way like any other
    models: {scout: [{calls: [{tool: fares}]}, {calls: [*next]}, {error: too_long}, {error: {status: 400}, request_lacks: single}]}
    replies:
      neighbours: [{}]
      fares:
        - body: >-
            single single single single single single single single single single single single single single single
            single single single single single single single single single single single single single single single
            single single single single single single single single single single single single single single single
            single single single single single single single single single single single single single single single
    expect: {events: [context.trimmed]}
