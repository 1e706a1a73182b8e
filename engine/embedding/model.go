// Package embedding turns a text into a vector with a local ONNX model. It also
// finds ONNX Runtime. Nothing is loaded before Load.
package embedding

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
	"github.com/zeebo/xxh3"

	"corbel/engine/store"
)

// MaxTokens is how much of a text is read.
const MaxTokens = 128

// DefaultModel is all-MiniLM-L6-v2 of sentence-transformers, as ONNX.
const DefaultModel = "Xenova/all-MiniLM-L6-v2"

// The files of a model's folder, and the most bytes in one.
const (
	TokenizerFile = "tokenizer.json"
	PoolingFile   = "1_Pooling/config.json"
	MaxFile       = 1 << 30
)

// NetworkFiles are the usual names of the network, the cheapest to run first.
var NetworkFiles = []string{"onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"}

// Model is safe for concurrent use. Each call runs on its caller's thread alone.
type Model struct {
	// ID follows from all that decides the vectors.
	ID string

	tokenizer *tokenizer
	// byFirst is set if the first token's vector stands for the text, and not the mean of all.
	byFirst bool
	inputs  []string

	mu      sync.RWMutex // guards session, which is nil once closed
	session *ort.DynamicAdvancedSession
}

// Load reads the model in a folder, and loads the library of ONNX Runtime unless the process has one.
func Load(library, folder string) (*Model, error) {
	network := networkIn(folder)
	if network == "" {
		return nil, fmt.Errorf("%s has none of %s", folder, strings.Join(NetworkFiles, ", "))
	}
	vocabulary, err := readFile(filepath.Join(folder, TokenizerFile))
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if m.tokenizer, err = parseTokenizer(vocabulary); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(folder, TokenizerFile), err)
	}
	if m.byFirst, err = poolsByFirst(filepath.Join(folder, PoolingFile)); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(folder, PoolingFile), err)
	}
	weights, err := readFile(network)
	if err != nil {
		return nil, err
	}
	m.ID = fmt.Sprintf("%016x", xxh3.HashString(fmt.Sprint(xxh3.Hash(weights), xxh3.Hash(vocabulary), m.byFirst)))
	if err := loadRuntime(library); err != nil {
		return nil, err
	}
	if err := m.open(weights); err != nil {
		return nil, fmt.Errorf("%s is not a model that corbel can run: %w", network, err)
	}
	return m, nil
}

// HasModel reports whether a folder has the files that Load needs.
func HasModel(folder string) bool {
	return networkIn(folder) != "" && isFile(filepath.Join(folder, TokenizerFile))
}

// CheckTokenizer says why Load would refuse a folder's tokenizer.
func CheckTokenizer(folder string) error {
	vocabulary, err := readFile(filepath.Join(folder, TokenizerFile))
	if err == nil {
		_, err = parseTokenizer(vocabulary)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", TokenizerFile, err)
	}
	return nil
}

// networkIn returns the path of a folder's network, or "".
func networkIn(folder string) string {
	for _, name := range NetworkFiles {
		if path := filepath.Join(folder, name); isFile(path) {
			return path
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() == 0 || info.Size() > MaxFile) {
		return nil, fmt.Errorf("%s is empty, larger than 1 GiB or not a plain file", path)
	}
	return os.ReadFile(path)
}

func poolsByFirst(path string) (bool, error) {
	raw, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	text, err := store.Text(raw)
	if err != nil {
		return false, err
	}
	var pooling struct {
		First bool `json:"pooling_mode_cls_token"`
	}
	err = json.Unmarshal([]byte(text), &pooling)
	return pooling.First, err
}

// open makes the session. From bytes, a network cannot name other files to read.
func (m *Model) open(weights []byte) error {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return err
	}
	defer options.Destroy() //nolint:errcheck // it fails only if called twice
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1)); err != nil {
		return err
	}
	inputs, outputs, err := ort.GetInputOutputInfoWithONNXData(weights)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		if !slices.Contains([]string{"input_ids", "attention_mask", "token_type_ids"}, input.Name) {
			return fmt.Errorf("it takes the unknown input %q", input.Name)
		}
		m.inputs = append(m.inputs, input.Name)
	}
	i := slices.IndexFunc(outputs, func(o ort.InputOutputInfo) bool { return o.Name == "last_hidden_state" || o.Name == "token_embeddings" })
	if i < 0 {
		return errors.New("it has no output last_hidden_state or token_embeddings")
	}
	m.session, err = ort.NewDynamicAdvancedSessionWithONNXData(weights, m.inputs, []string{outputs[i].Name}, options)
	return err
}

// Embed returns a vector of length 1. Texts are not batched: a quantized network scales
// its numbers by the whole batch, so a vector would depend on the texts beside it.
func (m *Model) Embed(text string) ([]float32, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.session == nil {
		return nil, errors.New("the model is closed")
	}
	ids := m.tokenizer.encode(text, MaxTokens)
	columns := map[string][]int64{"input_ids": ids, "attention_mask": slices.Repeat([]int64{1}, len(ids)), "token_type_ids": make([]int64, len(ids))}
	values := make([]ort.Value, len(m.inputs)+1)
	defer func() {
		for _, value := range values {
			if value != nil {
				_ = value.Destroy() // it fails only if called twice
			}
		}
	}()
	for i, name := range m.inputs {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(ids))), columns[name])
		if err != nil {
			return nil, err
		}
		values[i] = tensor
	}
	if err := m.session.Run(values[:len(m.inputs)], values[len(m.inputs):]); err != nil {
		return nil, fmt.Errorf("run the model: %w", err)
	}
	tokens, ok := values[len(m.inputs)].(*ort.Tensor[float32])
	if !ok || len(tokens.GetShape()) != 3 || len(tokens.GetData()) == 0 {
		return nil, errors.New("the model does not give a vector of 32-bit floats for each token")
	}
	sum := make([]float32, tokens.GetShape()[2])
	for row := range slices.Chunk(tokens.GetData(), len(sum)) {
		for i, x := range row {
			sum[i] += x
		}
		if m.byFirst {
			break
		}
	}
	return Unit(sum), nil
}

// Unit scales a vector to length 1, in place.
func Unit(vector []float32) []float32 {
	length := float32(math.Sqrt(float64(Dot(vector, vector))))
	for i := 0; i < len(vector) && length > 0; i++ {
		vector[i] /= length
	}
	return vector
}

// Dot is the cosine of two vectors of length 1.
func Dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// Close frees the model once the calls under way have ended.
func (m *Model) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.session != nil {
		_ = m.session.Destroy() // it fails only if called twice
		m.session = nil
	}
}
