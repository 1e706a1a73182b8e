package document

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// XML reads a document's root element. Attributes are items whose keys start with "@".
func XML(text string) (Value, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	// The text is decoded already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	var open []Value
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return Value{}, nil
		} else if err != nil {
			return Value{}, fmt.Errorf("invalid XML: %w", err)
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) == maxDepth {
				return Value{}, errTooDeep
			}
			v := Value{Key: token.Name.Local, Line: int32(line)}
			for _, attribute := range token.Attr {
				v.Items = append(v.Items, Value{Key: "@" + attribute.Name.Local, Text: attribute.Value, Line: v.Line})
			}
			open = append(open, v)
		case xml.CharData:
			if last >= 0 && open[last].Text == "" {
				open[last].Text = strings.TrimSpace(string(token))
			}
		case xml.EndElement:
			if last == 0 {
				return open[0], nil
			}
			open[last-1].Items = append(open[last-1].Items, open[last])
			open = open[:last]
		}
	}
}
