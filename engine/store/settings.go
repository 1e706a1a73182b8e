package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"strings"

	"corbel/engine/document"
)

// SettingsPath is where a checkout keeps its settings.
const SettingsPath = Dir + "/project.json"

// Format is the newest version of the committed files that this build reads.
const Format = 1

// Settings is the content of SettingsPath. The zero value is the default.
type Settings struct {
	Schema string `json:"$schema"`
	Format int    `json:"format"`
	Index  struct {
		Include Globs `json:"include"`
		Exclude Globs `json:"exclude"`
	} `json:"index"`
	Privacy struct {
		NeverSend Globs `json:"neverSend"`
		Allow     Globs `json:"allow"`
	} `json:"privacy"`
	Commands Commands `json:"commands"`
	Services Services `json:"services"`
	Verify   struct {
		TimeoutSeconds Seconds `json:"timeoutSeconds"`
	} `json:"verify"`
	Runs struct {
		ReviewPlan bool `json:"reviewPlan"`
		ReviewCode bool `json:"reviewCode"`
		// MaxRounds is how many verifications may fail before a person is asked. 0 stands for the default.
		MaxRounds int `json:"maxRounds"`
	} `json:"runs"`
	Timeline struct {
		// KeepDays is how long events are kept. With 0 they stay until a person prunes them.
		KeepDays int `json:"keepDays"`
	} `json:"timeline"`
}

// LoadSettings reads the settings of the checkout at root. A missing or empty
// file gives the defaults. A file that is wrong in any way is an error, since
// guessing could send what a misspelt privacy setting was meant to keep back.
func LoadSettings(root *os.Root) (Settings, error) {
	raw, err := ReadFile(root, SettingsPath)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := root.Lstat(SettingsPath); errors.Is(err, fs.ErrNotExist) {
			return Settings{}, nil
		}
		err = errors.New("it is a link to a file that does not exist")
	}
	var settings Settings
	if err == nil {
		settings, err = ParseSettings(raw)
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", SettingsPath, err)
	}
	return settings, nil
}

// ParseSettings reads the bytes of a settings file.
func ParseSettings(raw []byte) (settings Settings, err error) {
	err = Decode(raw, &settings)
	if err != nil { // decoding may have stopped before it came to the format
		text, _ := Text(raw)
		tree, _ := document.JSON(text)
		settings.Format, _ = strconv.Atoi(tree.At("format").Text)
	}
	if settings.Format > Format { // this explains any other error
		return settings, fmt.Errorf("format %d is newer than format %d, which this corbel reads; upgrade corbel", settings.Format, Format)
	}
	if err != nil && strings.HasPrefix(err.Error(), "unknown field") {
		return settings, fmt.Errorf("%w; the settings are %s", err, strings.Join(keys(reflect.TypeFor[Settings](), ""), ", "))
	}
	return settings, err
}

// keys lists the settings that a struct holds, with a dot between an object and its keys.
func keys(object reflect.Type, prefix string) (all []string) {
	for field := range object.Fields() {
		if key := prefix + field.Tag.Get("json"); field.Type.Kind() == reflect.Struct {
			all = append(all, keys(field.Type, key+".")...)
		} else if key != "$schema" {
			all = append(all, key)
		}
	}
	return all
}

// Indexes reports whether a file is part of the project.
func (s *Settings) Indexes(file string) bool {
	return !InDir(file+"/") && (len(s.Index.Include) == 0 || s.Index.Include.Match(file)) && !s.Index.Exclude.Match(file)
}

// Enters reports whether a folder could hold a file that is part of the project.
func (s *Settings) Enters(dir string) bool {
	return dir != Dir && (len(s.Index.Include) == 0 || s.Index.Include.mayMatchUnder(dir)) && !s.Index.Exclude.Match(dir)
}
