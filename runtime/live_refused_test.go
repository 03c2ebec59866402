package runtime

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"tenon/nodes/model"
	"tenon/nodes/outbound"
)

// The reach here refuses loopback, as the real one does the addresses that no test may dial.
func TestARefusedModelOrTokenAddressIsNoPassingFault(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	reach := outbound.FromData(nil)
	transport := outbound.Fresh(reach, reach.Dial)

	e := model.Endpoint{BaseURL: server.URL, APIKey: "k", HTTP: &http.Client{Transport: toModels{transport}}}
	for _, client := range []model.Client{model.Compatible(e), model.OpenAI(e), model.Anthropic(e)} {
		_, err := client.Generate(t.Context(), model.Request{Model: "m", Messages: []model.Message{{Role: model.RoleUser, Text: "Hi"}}}, nil)
		if failure, ok := errors.AsType[*model.Error](err); !ok || failure.Recoverable() {
			t.Errorf("%T gave %#v", client, err)
		}
	}

	response, err := (&http.Client{Transport: transport}).Get(server.URL)
	if err == nil {
		t.Fatal(response.Body.Close())
	}
	if failure := (oauthClient{name: "c"}).refusal(err, ""); failure.Transient || !failure.Refused || failure.Cause.Code != outbound.CodeRefused {
		t.Errorf("a token's request gave %+v", failure)
	}
}
