package model_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

func TestStatuses(t *testing.T) {
	tests := []struct {
		status int
		body   string
		kind   model.Kind
		says   string
	}{
		{400, `{"error":{"code":400,"message":"tools need --jinja"}}`, model.Rejected, "400 Bad Request: tools need --jinja"},
		{400, `{"error":{"code":"bad_value","message":"too hot","details":"none"}}`, model.Rejected, ": too hot"},
		{400, `{"object":"error","message":"too long"}`, model.Rejected, ": too long"},
		{401, `{"error":"Unauthorized"}`, model.Rejected, "api_key"},
		{402, `{"error":{"message":"top up"}}`, model.NoQuota, "no credit left"},
		{404, `{"error":{"message":"model 'tiny' not found"}}`, model.Rejected, "check the model's name"},
		{404, `{"detail":"Not Found"}`, model.Rejected, "base_url"},
		{404, `<html><p>model</p></html>`, model.Rejected, "/v1): an HTML page"},
		{408, "", model.Overloaded, "408"},
		{409, "", model.Overloaded, "409"},
		{422, `{"detail":[{"msg":"field required"}]}`, model.Rejected, "field required"},
		{429, `{"error":{"code":"rate_limit_exceeded","message":"slow down"}}`, model.RateLimit, "slow down"},
		{429, `[{"error":{"code":429,"message":"You exceeded your current quota"}}]`, model.RateLimit, "Requests: You exceeded"},
		{429, `{"error":{"type":"insufficient_quota","code":null,"message":"pay"}}`, model.NoQuota, "pay"},
		{429, `{"error":{"code":"project_spend_limit_exceeded","message":"capped"}}`, model.NoQuota, "capped"},
		{500, "out of\nmemory\x1b\xff", model.Overloaded, ": out of memory"},
		{503, `{"error":{"code":503,"message":"Loading model"}}`, model.Overloaded, "Loading model"},
		{529, "", model.Overloaded, "529"},
	}
	for _, tt := range tests {
		t.Run(strconv.Itoa(tt.status)+" "+tt.says, func(t *testing.T) {
			_, _, err := ask(t, question, modeltest.Reply{Status: tt.status, Raw: tt.body})
			failure := wantError(t, err, tt.kind, tt.says, "http://127.0.0.1")
			recovers := tt.kind == model.RateLimit || tt.kind == model.Overloaded
			if failure.Status != tt.status || failure.Recoverable() != recovers {
				t.Errorf("status = %d, recoverable = %v", failure.Status, failure.Recoverable())
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	const noon, later = "Mon, 01 Jan 2024 12:00:00 GMT", "Mon, 01 Jan 2024 12:00:30 GMT"
	tests := []struct {
		name   string
		header http.Header
		body   string
		want   time.Duration
	}{
		{"none", nil, "", 0},
		{"seconds", http.Header{"Retry-After": {"1.5"}}, "", 1500 * time.Millisecond},
		{"milliseconds win", http.Header{"Retry-After": {"1"}, "Retry-After-Ms": {"250"}}, "", 250 * time.Millisecond},
		{"a date", http.Header{"Retry-After": {later}, "Date": {noon}}, "", 30 * time.Second},
		{"a past date", http.Header{"Retry-After": {noon}}, "", 0},
		{"nonsense", http.Header{"Retry-After": {"NaN"}, "Retry-After-Ms": {"-4"}}, "", 0},
		{"absurd", http.Header{"Retry-After": {"1e99"}}, "", 24 * time.Hour},
		{"in the body", nil, `[{"error":{"message":"wait","details":[{},{"retryDelay":"7s"}]}}]`, 7 * time.Second},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, _, err := ask(t, question, modeltest.Reply{Status: 429, Header: tt.header, Raw: tt.body})
			if got := wantError(t, err, model.RateLimit).RetryAfter; got != tt.want {
				t.Errorf("RetryAfter = %v, want %v", got, tt.want)
			}
		})
	}
}
