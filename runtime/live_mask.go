package runtime

import (
	"context"
	"encoding/json"

	"tenon/nodes"
	"tenon/nodes/model"
)

// generateMasked keeps a key that a model server repeats out of the streamed text and the response.
func generateMasked(ctx context.Context, client model.Client, masker *nodes.Masker, req model.Request, onText func(string)) (model.Response, error) {
	if masker == nil {
		return client.Generate(ctx, req, onText)
	}
	end := func() {}
	if onText != nil {
		onText, end = masker.Stream(onText)
	}
	response, err := client.Generate(ctx, req, onText)
	if err == nil { // What a broken stream has held back may be half a key.
		end()
	}
	response.Text, response.Reasoning = masker.Mask(response.Text), masker.Mask(response.Reasoning)
	response.Replay = unlessSecret(response.Replay, masker)
	for i, call := range response.Calls {
		response.Calls[i] = model.Call{
			ID: masker.Mask(call.ID), Name: masker.Mask(call.Name), Args: masker.Mask(call.Args), Replay: unlessSecret(call.Replay, masker),
		}
	}
	return response, err
}

// unlessSecret drops what a provider wants back unchanged, if it cannot be kept so.
func unlessSecret(replay json.RawMessage, masker *nodes.Masker) json.RawMessage {
	if text := string(replay); masker.Mask(text) != text {
		return nil
	}
	return replay
}
