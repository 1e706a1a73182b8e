package index

import (
	"reflect"
	"testing"
	"unsafe"

	"corbel/engine/lang"
)

// filled returns a value in which every field, at any depth, is set and differs from
// its neighbours. A field that is added to a type but not to its codec so fails the test.
func filled[T any]() (value T) {
	n := 0
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch n++; {
		case v.Type() == reflect.TypeFor[*lang.Body](): // it is coded apart
		case v.CanInt():
			v.SetInt(int64(n * (n%3 - 1 | 1) * 1000))
		case v.CanUint():
			v.SetUint(uint64(n + 128))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.Kind() == reflect.String:
			v.SetString(string(rune('é' + n)))
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0))
			fill(v.Index(1))
		default:
			for _, field := range v.Fields() {
				fill(reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem())
			}
		}
	}
	fill(reflect.ValueOf(&value).Elem())
	return value
}

func roundTrip[T any](t *testing.T, value T, code func(*codec, *T)) string {
	t.Helper()
	data := string(encode(&value, code))
	if got, ok := decode(data, code); !ok || !reflect.DeepEqual(got, value) {
		t.Errorf("%+v came back as %+v, %v", value, got, ok)
	}
	return data
}

func testCodec[T any](t *testing.T, code func(*codec, *T)) {
	data := roundTrip(t, filled[T](), code)
	for end := range len(data) {
		if _, ok := decode(data[:end], code); ok {
			t.Errorf("the first %d of %d bytes pass for a whole", end, len(data))
		}
	}
	if _, ok := decode(data+"\x00", code); ok {
		t.Error("a byte too many goes unnoticed")
	}
}

func TestCodec(t *testing.T) {
	t.Run("origin", func(t *testing.T) { testCodec(t, codeOrigin) })
	t.Run("content", func(t *testing.T) { testCodec(t, codeContent) })
	t.Run("body", func(t *testing.T) { testCodec(t, codeBody) })
}

func fuzzCodec[T any](t *testing.T, data string, code func(*codec, *T)) {
	if value, ok := decode(data, code); ok {
		roundTrip(t, value, code)
	}
}

func FuzzCodec(f *testing.F) {
	f.Add(string(encode(new(filled[origin]()), codeOrigin)))
	f.Add(string(encode(new(filled[Content]()), codeContent)))
	f.Add(string(encode(new(filled[lang.Body]()), codeBody)))
	f.Add("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01")
	f.Fuzz(func(t *testing.T, data string) {
		fuzzCodec(t, data, codeOrigin)
		fuzzCodec(t, data, codeContent)
		fuzzCodec(t, data, codeBody)
	})
}
