#include "tests/sim/compiler/random_vision_network.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace qboard::test {
namespace {

struct Image {
    std::string name;
    std::int64_t channels = 3;
    std::int64_t rows = 1;
    std::int64_t cols = 1;
};

class Blocks {
public:
    Blocks(Random& random, std::int64_t side, std::int64_t width) : random_(random), width_(width) {
        image_ = {"input", 3, 4 * pick(side / 6 + 1, side / 4 + 1), 4 * pick(side / 6 + 1, side / 4 + 1)};
        text_ = fmt::format("input: {{shape: [3, {}, {}]}}\nweights: random\nlayers:\n", image_.rows, image_.cols);
        image_ = conv(image_, channels(), 3);
    }

    std::string grow(int layers) {
        constexpr std::array blocks{&Blocks::residual, &Blocks::inverted, &Blocks::split_and_concat, &Blocks::u_turn,
                                    &Blocks::atrous,   &Blocks::shuffle,  &Blocks::downsample,       &Blocks::windows};
        while (count_ < layers) image_ = (this->*blocks[pick(0, blocks.size() - 1)])(image_);
        if (pick(0, 1) == 0) add(add(add(image_, "type: global_avgpool"), "type: flatten"), "type: dense, outputs: 10");
        return text_;
    }

private:
    std::int64_t pick(std::int64_t lowest, std::int64_t highest) { return between(random_, lowest, highest); }
    std::int64_t channels() { return width_ * pick(1, 4); }
    static bool is_even(const Image& x) { return x.rows % 2 == 0 && x.cols % 2 == 0; }

    Image add(Image x, const std::string& keys, const std::string& other_inputs = "") {
        const std::string name = fmt::format("n{}", count_++);
        text_ += fmt::format("  - {{name: {}, {}, inputs: [{}{}]}}\n", name, keys, x.name, other_inputs);
        x.name = name;
        return x;
    }

    Image conv(Image x, std::int64_t filters, int kernel, const std::string& keys = "", int dilation = 1) {
        x.channels = filters;
        return add(x, fmt::format("type: conv, filters: {}, kernel: {}, padding: {}, dilation: {}{}{}", filters, kernel,
                                  kernel / 2 * dilation, dilation, keys,
                                  one_of(random_, {"", ", activation: relu", ", activation: silu"})));
    }

    Image join(const char* type, const Image& a, const Image& b) {
        return add(a, fmt::format("type: {}", type), ", " + b.name);
    }

    Image concat(const Image& a, const Image& b) {
        Image both = join("concat", a, b);
        both.channels += b.channels;
        return both;
    }

    Image residual(const Image& x) { return join("add", conv(conv(x, channels(), 3), x.channels, 3), x); }

    Image inverted(const Image& x) {
        Image wide = conv(x, 3 * x.channels, 1);
        wide = conv(wide, wide.channels, one_of(random_, {3, 5}), fmt::format(", groups: {}", wide.channels));
        if (pick(0, 1) == 0) {
            const Image squeezed = conv(conv(add(wide, "type: global_avgpool"), width_, 1), wide.channels, 1);
            wide = join("multiply", wide, add(squeezed, "type: sigmoid"));
        }
        return join("add", conv(wide, x.channels, 1), x);
    }

    Image split_and_concat(const Image& x) {
        const std::int64_t half = channels();
        Image both = conv(x, 2 * half, 1);
        both.channels = half;
        const auto part = [&](std::int64_t first) {
            return add(both, fmt::format("type: slice, starts: [{}, 0, 0], steps: [1, 1, 1], shape: [{}, {}, {}]",
                                         first, half, x.rows, x.cols));
        };
        const Image kept = part(0);
        return conv(concat(kept, residual(part(half))), channels(), 1);
    }

    Image halved(Image x) {
        x.rows /= 2;
        x.cols /= 2;
        if (pick(0, 1) == 0) return conv(x, channels(), 3, ", stride: 2");
        return add(x, fmt::format("type: {}, kernel: 2, stride: 2", one_of(random_, {"maxpool", "avgpool"})));
    }

    Image downsample(const Image& x) { return is_even(x) && x.rows > 6 ? halved(x) : conv(x, channels(), 1); }

    Image u_turn(const Image& x) {
        if (!is_even(x)) return residual(x);
        Image small = conv(halved(x), channels(), 3);
        small.rows = x.rows;
        small.cols = x.cols;
        const Image large = add(small, fmt::format("type: resize, size: [{}, {}], mode: {}", x.rows, x.cols,
                                                   one_of(random_, {"nearest", "nearest", "linear"})));
        return conv(concat(large, x), channels(), 3);
    }

    Image atrous(const Image& x) {
        const Image near = conv(x, width_, 3, "", 2);
        const Image far = conv(x, width_, 3, "", 4);
        const Image pooled = add(x, "type: maxpool, kernel: 3, stride: 1, padding: 1");
        return conv(concat(concat(near, far), pooled), channels(), 1);
    }

    Image reshape(const Image& x, std::initializer_list<std::int64_t> shape) {
        return add(x, fmt::format("type: reshape, shape: [{}]", fmt::join(shape, ", ")));
    }

    Image transpose(const Image& x, const char* order) {
        return add(x, fmt::format("type: transpose, order: [{}]", order));
    }

    Image shuffle(const Image& x) {
        if (!is_even(x)) return inverted(x);
        const Image small = conv(halved(x), 4 * width_, 1);
        const Image split = reshape(small, {width_, 2, 2, small.rows, small.cols});
        const Image large = reshape(transpose(split, "0, 3, 1, 4, 2"), {width_, x.rows, x.cols});
        return conv({large.name, width_, x.rows, x.cols}, channels(), 3);
    }

    /// Self-attention within windows of 2x2, or 4x4, pixels.
    Image windows(const Image& x) {
        if (!is_even(x)) return atrous(x);
        const std::int64_t side = x.rows % 4 == 0 && x.cols % 4 == 0 ? 4 : 2;
        const Image normed = add(transpose(x, "1, 2, 0"), "type: layer_norm");
        const Image cut = reshape(normed, {x.rows / side, side, x.cols / side, side, x.channels});
        const Image tokens = reshape(transpose(cut, "0, 2, 1, 3, 4"), {-1, side * side, x.channels});
        const Image keys = add(tokens, fmt::format("type: dense, outputs: {}", x.channels));
        const Image shares = add(join("matmul, transpose_right: true, scale: 0.25", tokens, keys), "type: softmax");
        const Image mixed = reshape(join("matmul", shares, tokens), {x.rows / side, -1, side, side, x.channels});
        return join("add", reshape(transpose(mixed, "4, 0, 2, 1, 3"), {x.channels, x.rows, x.cols}), x);
    }

    Random& random_;
    std::int64_t width_;
    Image image_;
    std::string text_;
    int count_ = 0;
};

}  // namespace

std::string random_vision_network(Random& random, int layers, std::int64_t side, std::int64_t width) {
    return Blocks(random, side, width).grow(layers);
}

}  // namespace qboard::test
