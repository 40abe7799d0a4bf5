package puppet

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// A gguf is a model file under construction, in version 3 of the format.
type gguf struct {
	keys, tensors             uint64
	metadata, catalog, values []byte
}

const alignment = 32

// encode appends values in little-endian order, and a string after its length.
func encode(dst []byte, values ...any) []byte {
	for _, value := range values {
		if text, ok := value.(string); ok {
			dst = append(binary.LittleEndian.AppendUint64(dst, uint64(len(text))), text...)
			continue
		}
		var err error
		if dst, err = binary.Append(dst, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return dst
}

// typeOf is the format's code for the type of a value.
func typeOf(value any) uint32 {
	switch value.(type) {
	case uint32:
		return 4
	case int32:
		return 5
	case float32:
		return 6
	case string:
		return 8
	}
	panic(fmt.Sprintf("no GGUF type for %T", value))
}

func (g *gguf) set(key string, value any) {
	g.keys++
	g.metadata = encode(g.metadata, key, typeOf(value), value)
}

func setList[T any](g *gguf, key string, list []T) {
	const array uint32 = 9
	g.keys++
	g.metadata = encode(g.metadata, key, array, typeOf(list[0]), uint64(len(list)))
	for _, value := range list {
		g.metadata = encode(g.metadata, value)
	}
}

// addTensor stores rows of float32. A single row is a vector.
func (g *gguf) addTensor(name string, rows []row) {
	const float32Tensor uint32 = 0
	shape := []uint64{width, uint64(len(rows))}
	dimensions := uint32(2)
	if len(rows) == 1 {
		shape, dimensions = shape[:1], 1
	}
	g.tensors++
	g.catalog = encode(g.catalog, name+".weight", dimensions, shape, float32Tensor, uint64(len(g.values)))
	g.values = aligned(encode(g.values, rows))
}

func (g *gguf) bytes() []byte {
	header := encode([]byte("GGUF"), uint32(3), g.tensors, g.keys)
	return append(aligned(slices.Concat(header, g.metadata, g.catalog)), g.values...)
}

func aligned(data []byte) []byte {
	for len(data)%alignment != 0 {
		data = append(data, 0)
	}
	return data
}
