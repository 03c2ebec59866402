version: 1
name: owners
description: The ownership checks that only a run can make.
nodes:
  in: {type: input}
  a: {type: agent, settings: {model: m/x, prompt: hi}}
  post:
    type: http
    settings:
      description: Post to a room.
      parameters: {type: object, properties: {room: {type: string}}}
      method: POST
      url: https://CHAT.example:443/rooms/{{ args.room }}
      approval: never
  page:
    type: http
    settings: {description: Page someone., terminal: true, method: POST, url: "https://pager.example", channel: pager, approval: never, on_doubt: fail}
  announce: {type: output.webhook, settings: {url: "https://chat.example/rooms/{{ input.room ?? 'none' }}"}}
  audit: {type: output.webhook, settings: {url: "https://chat.example/rooms/audit", channel: audit}}
  fallback: {type: http, settings: {method: PUT, url: "https://phone.example", channel: pager}}
edges:
  - {from: in, to: a}
  - {from: post, to: a.tools}
  - {from: page, to: a.tools}
  - {from: a, to: announce}
  - {from: announce, to: audit}
  - {from: audit, to: fallback}
  - {from: a.error, to: fallback}
