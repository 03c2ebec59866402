package telemetry

import (
	"context"
	"log/slog"

	"tenon/runtime"
	"tenon/store"
)

// Logs gives a warning for each real run that fails and, at the level debug, a line for each other that ends or waits.
func Logs(log *slog.Logger) runtime.Observer {
	return func(run store.Run, c store.Commit) {
		level, failed := slog.LevelDebug, runtime.Status(c.Status) == runtime.Failed
		if failed && runtime.Real(run) {
			level = slog.LevelWarn
		}
		if !rests(c) || !log.Enabled(context.Background(), level) {
			return
		}
		last := c.Events[len(c.Events)-1]
		attrs := []slog.Attr{
			slog.String("run", run.ID), slog.String("graph", run.Graph), slog.Int("version", run.Version),
			slog.Int64("age_ms", last.At.Sub(run.CreatedAt).Milliseconds()),
		}
		if cause := factsOf(last).Error; failed && cause != nil {
			attrs = append(attrs, slog.String("code", cause.Code), slog.String("node", cause.Node))
		}
		log.LogAttrs(context.Background(), level, "run "+c.Status, attrs...)
	}
}
