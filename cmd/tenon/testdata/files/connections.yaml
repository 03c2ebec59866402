mock: {type: openai_compatible, base_url: MODEL_URL, api_key: sk-of-the-tests}
down: {type: openai_compatible, base_url: DOWN_URL/v1}
keyless: {type: openai_compatible, base_url: MODEL_URL, api_key: "${NOT_SET}"}
