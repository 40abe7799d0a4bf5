package puppet

import (
	"fmt"
	"strings"
)

// width is the size of the model's hidden state, and so bounds the number of its replies.
const width = 64

type row [width]float32

// The kinds of token, as the format numbers them.
const (
	normal  int32 = 1
	unknown int32 = 2
	control int32 = 3
	oneByte int32 = 6
)

const endOfText = 2

// A chain is a vocabulary in which each token fixes the next. The network's one
// layer is all zeros, so a token's embedding reaches the output unchanged: it
// lights one lane, and the token that listens on that lane wins.
type chain struct {
	tokens          []string
	kinds           []int32
	lights, listens []row
	lanes           int
}

// add makes a token that the end of the text follows.
func (c *chain) add(text string, kind int32) int {
	c.tokens = append(c.tokens, strings.ReplaceAll(text, " ", "\u2581")) // SentencePiece's space
	c.kinds = append(c.kinds, kind)
	c.lights = append(c.lights, row{1})
	c.listens = append(c.listens, row{})
	return len(c.tokens) - 1
}

// certainty is a logit that wins at any usual temperature.
const certainty = 12

func (c *chain) link(token, next int) {
	c.lanes++
	c.lights[token] = row{}
	c.lights[token][c.lanes] = 1
	c.listens[next][c.lanes] = certainty
}

// weights returns a model that says replies[n] after the token <|turnN|>.
func weights(replies []string) []byte {
	var c chain
	c.add("<unk>", unknown)
	c.add("<s>", control)
	c.listens[c.add("</s>", control)][0] = certainty
	for b := range 256 {
		c.add(fmt.Sprintf("<0x%02X>", b), oneByte)
	}
	c.add(" ", normal)
	said := map[string]int{}
	for turn, reply := range replies {
		cue := c.add(fmt.Sprintf("<|turn%d|>", turn), control)
		if reply == "" {
			continue
		}
		if _, known := said[reply]; !known {
			said[reply] = c.add(reply, normal)
		}
		c.link(cue, said[reply])
	}
	if start, ok := said[Endless]; ok {
		// Two tokens take turns, since the daemon stops a model that repeats one.
		other := c.add("and on ", normal)
		c.link(start, other)
		c.link(other, start)
	}
	return c.file()
}

func (c *chain) file() []byte {
	var g gguf
	g.set("general.architecture", "llama")
	g.set("general.file_type", uint32(0))
	g.set("llama.block_count", uint32(1))
	g.set("llama.context_length", uint32(1<<17))
	g.set("llama.embedding_length", uint32(width))
	g.set("llama.feed_forward_length", uint32(width))
	g.set("llama.attention.head_count", uint32(1))
	g.set("llama.attention.head_count_kv", uint32(1))
	g.set("llama.attention.layer_norm_rms_epsilon", float32(1e-6))
	g.set("tokenizer.ggml.model", "llama")
	g.set("tokenizer.ggml.bos_token_id", uint32(1))
	g.set("tokenizer.ggml.eos_token_id", uint32(endOfText))
	setList(&g, "tokenizer.ggml.tokens", c.tokens)
	setList(&g, "tokenizer.ggml.token_type", c.kinds)
	setList(&g, "tokenizer.ggml.scores", make([]float32, len(c.tokens)))

	g.addTensor("token_embd", c.lights)
	g.addTensor("output", c.listens)
	var unit row
	for i := range unit {
		unit[i] = 1
	}
	g.addTensor("output_norm", []row{unit})
	for block, matrices := range map[string][]string{"attn": {"q", "k", "v", "output"}, "ffn": {"gate", "up", "down"}} {
		g.addTensor("blk.0."+block+"_norm", []row{unit})
		for _, matrix := range matrices {
			g.addTensor("blk.0."+block+"_"+matrix, make([]row, width))
		}
	}
	return g.bytes()
}
