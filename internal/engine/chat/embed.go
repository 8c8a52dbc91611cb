package chat

import (
	"context"
	"encoding/json"
	"errors"
)

// Embed gives a vector for each text, in order and all of one length.
func (e Endpoint) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	body, err := e.send(ctx, "/embeddings", map[string]any{"model": model, "input": texts})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Data []struct {
			// Index is left out by some servers, which keep the order.
			Index     *int      `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	malformed := errors.New("the endpoint's answer is not one embedding for each text; check the model's name in the settings")
	if err := json.Unmarshal(body, &answer); err != nil || len(answer.Data) != len(texts) {
		return nil, malformed
	}
	vectors := make([][]float32, len(texts))
	for index, each := range answer.Data {
		if each.Index != nil {
			index = *each.Index
		}
		if index < 0 || index >= len(texts) || vectors[index] != nil ||
			len(each.Embedding) == 0 || len(each.Embedding) != len(answer.Data[0].Embedding) {
			return nil, malformed
		}
		vectors[index] = each.Embedding
	}
	return vectors, nil
}
