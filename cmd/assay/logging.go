package main

import (
	"errors"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
)

// logFlags is how a process that lasts writes its log.
type logFlags struct{ format, level string }

func (l *logFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.format, "log-format", "text", "the log's `FORMAT`: text or json")
	cmd.Flags().StringVar(&l.level, "log-level", "info", "log from this `LEVEL` up: debug, info, warn or error")
}

// start makes the log on standard error, which is also slog's default from then on.
func (l *logFlags) start(cmd *cobra.Command) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(l.level)) != nil {
		return nil, errors.New("--log-level must be debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(l.format) {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options)))
	default:
		return nil, errors.New("--log-format must be text or json")
	}
	return slog.Default(), nil
}
