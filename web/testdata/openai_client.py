"""Talks to the graph clerk with OpenAI's own client. The arguments are the base URL and the API key."""

import sys

import openai

base_url, key = sys.argv[1:]
client = openai.OpenAI(base_url=base_url, api_key=key)


def raises(kind, code, call):
    try:
        call()
    except kind as error:
        assert error.code == code, error
    else:
        raise AssertionError(f"no {kind.__name__}")


assert [model.id for model in client.models.list()] == ["clerk"]
assert client.models.retrieve("clerk").owned_by == "tenon"

messages = [{"role": "user", "content": "I am Ada."}]
whole = client.chat.completions.create(model="clerk", messages=messages, user="ada", temperature=0.3)
assert whole.choices[0].message.content == "Hello, Ada.", whole
assert whole.choices[0].finish_reason == "stop" and whole.usage.total_tokens == 15, whole

messages += [whole.choices[0].message, {"role": "user", "content": "Who am I?"}]
with client.chat.completions.stream(model="clerk", messages=messages, stream_options={"include_usage": True}) as stream:
    pieces = [event.delta for event in stream if event.type == "content.delta"]
    final = stream.get_final_completion()
assert "".join(pieces) == final.choices[0].message.content == "You are Ada.", pieces
assert final.choices[0].finish_reason == "stop" and final.usage.total_tokens == 15, final

create = client.chat.completions.create
raises(openai.InternalServerError, "provider_error", lambda: create(model="clerk", messages=messages))
raises(openai.APIError, "provider_error", lambda: list(create(model="clerk", messages=messages, stream=True)))
raises(openai.NotFoundError, "model_not_found", lambda: create(model="nobody", messages=messages))
raises(openai.BadRequestError, "unsupported", lambda: create(model="clerk", messages=messages, n=2))
raises(openai.AuthenticationError, "invalid_api_key", client.with_options(api_key="wrong").models.list)
