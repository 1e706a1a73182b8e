package proposal

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"corbel/engine/plan"
	"corbel/engine/privacy"
	"corbel/engine/store"
)

func (d *draft) changeSettings(op plan.Op) error {
	raw := d.file(store.SettingsPath)
	if reason := d.base.Declared.Unread[store.SettingsPath]; reason != "" {
		return fmt.Errorf("%s is not read: %s", store.SettingsPath, reason)
	} else if op.Op == remove {
		d.write(store.SettingsPath, nil)
		return nil
	}
	patched, err := patchJSON(raw, op.Fields)
	if err != nil {
		return err
	}
	settings, err := store.ParseSettings(patched)
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	} else if settings.Format != d.base.Settings.Format {
		return fmt.Errorf("%w changes the format; leave it out", ErrReserved)
	}
	if _, err := privacy.NewGate(settings.Privacy.NeverSend, settings.Privacy.Allow); err != nil {
		return err
	}
	d.write(store.SettingsPath, patched)
	return nil
}

// patchJSON merges fields into a file of JSON, and keeps its comments, layout and line ends.
func patchJSON(raw, fields []byte) ([]byte, error) {
	text, err := store.Text(raw)
	if err != nil {
		return nil, err
	} else if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	tree, err := hujson.Parse([]byte(strings.TrimSuffix(text, "\n") + "\n"))
	if err != nil {
		return nil, err
	}
	if err := merge(&tree, fields, ""); err != nil {
		return nil, err
	}
	return store.EncodeLike(raw, string(tree.Pack())), nil
}

// merge is RFC 7396 on a syntax tree. margin is the indentation of the value's own line.
func merge(into *hujson.Value, patch json.RawMessage, margin string) error {
	if patch[0] != '{' {
		parsed, err := hujson.Parse(patch)
		into.Value = parsed.Value
		return err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(patch, &members); err != nil {
		return err
	}
	object, ok := into.Value.(*hujson.Object)
	if !ok {
		object = &hujson.Object{}
		into.Value = object
	}
	inner := margin + "  "
	if len(object.Members) > 0 {
		if before := string(object.Members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			inner = before[strings.LastIndexByte(before, '\n')+1:]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		at := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
			return strings.EqualFold(m.Name.Value.(hujson.Literal).String(), key)
		})
		if string(members[key]) == "null" {
			dropMember(object, at)
			continue
		}
		if at < 0 {
			at, object.Members = len(object.Members), append(object.Members, hujson.ObjectMember{
				Name:  hujson.Value{BeforeExtra: hujson.Extra(comments(object.AfterExtra) + "\n" + inner), Value: hujson.String(key)},
				Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
			})
			object.AfterExtra = hujson.Extra("\n" + margin)
		}
		if err := merge(&object.Members[at].Value, members[key], inner); err != nil {
			return err
		}
	}
	return nil
}

func comments(extra hujson.Extra) string { return strings.TrimRight(string(extra), " \t\n") }

// dropMember hands the comments before a member on to what follows it.
func dropMember(object *hujson.Object, at int) {
	if at < 0 {
		return
	}
	next := &object.AfterExtra
	if at+1 < len(object.Members) {
		next = &object.Members[at+1].Name.BeforeExtra
	}
	if kept := comments(object.Members[at].Name.BeforeExtra); kept != "" {
		*next = hujson.Extra(kept + "\n" + strings.TrimPrefix(string(*next), "\n"))
	}
	object.Members = slices.Delete(object.Members, at, at+1)
}
