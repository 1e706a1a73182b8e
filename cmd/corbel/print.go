package main

import (
	"encoding/json"
	"fmt"
	"io"

	"corbel/server/daemon"
	"corbel/tools"
)

// print writes a command's result: value under --json, and otherwise text, which cannot steer a terminal.
func (a *app) print(value any, text string) error {
	if a.json {
		return a.printJSON(value)
	}
	_, err := fmt.Fprintln(a.out, tools.Visible(text))
	return err
}

func (a *app) printJSON(value any) error { return newEncoder(a.out).Encode(value) }

// newEncoder leaves <, > and & as they are.
func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// What the commands with short answers print under --json. Each is a type, and never a map, so that a snapshot can hold its keys.
type (
	errorResult struct {
		Error   string `json:"error"`
		Refused bool   `json:"refused"`
	}
	versionResult struct {
		Build   string `json:"build"`
		Version string `json:"version"`
	}
	actResult struct {
		Changed bool   `json:"changed"`
		Record  string `json:"record,omitempty"`
	}
	migrateResult struct {
		Changed bool `json:"changed"`
		Format  int  `json:"format"`
	}
	openResult struct {
		Opened bool   `json:"opened"`
		Viewer string `json:"viewer"`
	}
	serveResult struct {
		Checkout string `json:"checkout"`
		URL      string `json:"url"`
	}
	benchTasksResult struct {
		File  string `json:"file"`
		Tasks int    `json:"tasks"`
	}
	tokenResult struct {
		Token string `json:"token"`
	}
	hooksResult struct {
		Hooks string `json:"hooks"`
	}
	promptResult struct {
		Prompt string `json:"prompt"`
	}
	semanticOffResult struct {
		On bool `json:"on"`
	}
	semanticClearResult struct {
		Bytes int64 `json:"bytes"`
	}
	daemonResult struct {
		Daemon *daemon.Greeting `json:"daemon"`
	}
	daemonStopResult struct {
		Stopped *daemon.Greeting `json:"stopped"`
	}
	trashResult struct {
		Trash []tools.Deleted `json:"trash"`
	}
	projectsResult struct {
		Projects []listedProject `json:"projects"`
	}
)
