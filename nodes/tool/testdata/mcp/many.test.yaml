graph: many.yaml

cases:
  - name: names that clash, or that no provider takes, reach their own tools
    models:
      desk:
        - calls: [{tool: mail_search}, {tool: pages.get/all}, {tool: wiki_ours}, {tool: ours, args: {word: lamp}}]
          tools: [wiki_search, pages.get/all, wiki_ours, mail_search, ours]
        - text: Found.
    replies:
      wiki: [{result: [search, pages.get/all, ours, search]}, {request_contains: pages.get/all}, {request_contains: "call ours {}"}]
      mail: [{result: [search]}, {request_contains: "call search {}"}]
      ours: [{}, {request_contains: 'grep {"pattern":"lamp","repo":"ours"}'}]
    expect: {status: succeeded, effects: []}

  - name: a clash that a node's id does not end is refused
    replies:
      wiki: [{result: [search, mail_search]}]
      mail: [{result: [search]}]
      ours: [{}]
    expect: {error: {code: duplicate_tool}}

  - name: an odd schema is loosened, and the others still hold
    models:
      desk:
        - calls: [{tool: odd, args: {code: 5}}, {tool: odd, args: {code: ab}}, {tool: plain}, {tool: bare, args: {any: 1}}]
          request_contains: '"code":{"description":"A code.","type":"string"}'
        - {text: Done., request_contains: ["code: got number, want string", "missing property 'id'"]}
    replies:
      wiki:
        - result:
            - name: odd
              annotations: yes please
              inputSchema:
                type: object
                properties: {code: {type: string, description: A code., pattern: "(?<=a", required: true}, other: {$ref: other.json}}
            - {name: plain, inputSchema: {type: object, required: [id]}}
            - {name: bare, inputSchema: 7}
            - null
        - request_contains: 'odd {"code":"ab"}'
        - request_contains: 'bare {"any":1}'
      mail: [{result: []}]
      ours: [{}]
    expect: {status: succeeded}
