package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tailscale/hujson"

	"corbel/engine/document"
	"corbel/engine/store"
)

// maxChangeSet is the most bytes that are read of a change set. The tool's own limit is lower.
const maxChangeSet = 4 << 20

// readOps lets the command of propose take its operations from a file or from standard input.
func (a *app) readOps(cmd *cobra.Command) {
	cmd.Use, cmd.Args, cmd.ValidArgsFunction = "propose [FILE | --from SOURCE [NAME...]]", cobra.ArbitraryArgs, nil
	cmd.Long += "\n\nFILE, or standard input, holds JSON: a list of operations, or an object with title and ops."
	_ = cmd.Flags().MarkHidden("ops") // the flags exist only if the command line names the command
	_ = cmd.Flags().MarkHidden("names")
	cmd.RunE = func(cmd *cobra.Command, words []string) (err error) {
		arguments := map[string]any{"names": words}
		if !cmd.Flags().Changed("from") {
			if arguments, err = a.changeSet(words); err != nil {
				return err
			}
		}
		for _, name := range []string{"title", "from", "replaces"} {
			if cmd.Flags().Changed(name) {
				arguments[name] = cmd.Flags().Lookup(name).Value.String()
			}
		}
		return a.ask(cmd.Context(), "propose", arguments)
	}
}

func (a *app) changeSet(words []string) (map[string]any, error) {
	in, name := os.Stdin, "standard input"
	switch {
	case len(words) > 1 || len(words) == 0 && isTerminal(in):
		return nil, errors.New("propose takes one file of JSON, or standard input, or --from; see `corbel propose --help`")
	case len(words) == 1 && words[0] != "-":
		name = a.path(words[0])
		var err error
		if in, err = os.Open(name); err != nil {
			return nil, err
		}
		defer func() { _ = in.Close() }()
	}
	raw, err := io.ReadAll(io.LimitReader(in, maxChangeSet+1))
	if err != nil {
		return nil, err
	} else if len(raw) > maxChangeSet {
		return nil, fmt.Errorf("%s is too large for a change set; split it", name)
	}
	text, _ := store.Text(raw) // what it cannot decode does not parse
	if err := document.CheckJSON(text); err != nil {
		return nil, fmt.Errorf("%s is %w", name, err)
	}
	if raw, err = hujson.Standardize([]byte(text + "\n")); err != nil {
		return nil, fmt.Errorf("%s is not JSON: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var keys map[string]json.RawMessage
	if json.Unmarshal(raw, &keys) != nil || keys["op"] != nil {
		return map[string]any{"ops": json.RawMessage(bytes.TrimSpace(raw))}, nil
	}
	arguments := map[string]any{}
	for key, value := range keys {
		arguments[key] = value
	}
	return arguments, nil
}
