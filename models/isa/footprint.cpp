#include "models/isa/footprint.h"

namespace qboard::isa {
namespace {

/// Lists the accesses of each kind of operation.
class Lister {
public:
    explicit Lister(Access* first) : next_(first) {}

    Access* end() const { return next_; }

    void operator()(const Transfer& transfer) {
        const bool loads = transfer.direction == Direction::load;
        add({.buffer = transfer.tile, .writes = loads});
        add({transfer.indices});
        if (transfer.space != Space::scratchpad) return;
        const HomeRange home = home_range(transfer);
        const Buffer buffer{static_cast<std::uint32_t>(home.address), static_cast<std::uint32_t>(home.size)};
        add({.buffer = buffer, .writes = !loads, .is_home = true});
    }

    void operator()(const Multiply& multiply) {
        read(multiply.input);
        read(multiply.weights);
        add({multiply.sums.words, Memory::accumulator, true});
    }

    void operator()(const Requantize& requantize) {
        add({requantize.sums.words, Memory::accumulator});
        add({requantize.scales});
        write(requantize.output);
    }

    void operator()(const Convert& convert) {
        read(convert.input);
        add({convert.scales});
        write(convert.output);
    }

    void operator()(const Inspect& inspect) { read(inspect.input); }

    void operator()(const Unary& unary) {
        read(unary.input);
        add({unary.table});
        write(unary.result.tile);
    }

    void operator()(const Binary& binary) {
        read(binary.left);
        read(binary.right);
        write(binary.result.tile);
    }

    void operator()(const Where& where) {
        read(where.condition);
        read(where.chosen);
        read(where.other);
        write(where.result.tile);
    }

    void operator()(const Pool& pool) {
        read(pool.input);
        if (!pool.is_first || !pool.is_last) add({pool.partials, Memory::accumulator, !pool.is_last});
        if (pool.is_last) write(pool.result.tile);
    }

    void operator()(const RowOperation& row) {
        read(row.input);
        add({row.parameters});
        if (row.pass == RowOperation::all_passes || row.pass == gathering_passes(row.function.kind)) {
            write(row.result.tile);
        }
    }

    void operator()(const Select& /*select*/) {}
    void operator()(const EndLayer& /*end*/) {}

private:
    void add(const Access& access) {
        if (access.buffer.size != 0) *next_++ = access;
    }

    void read(const Operand& operand) {
        add({operand.codes});
        add({operand.shifts});
    }

    void write(const Operand& operand) {
        add({.buffer = operand.codes, .writes = true});
        add({.buffer = operand.shifts, .writes = true});
    }

    Access* next_;
};

}  // namespace

Footprint::Footprint(const Operation& operation) {
    Lister lister(accesses_.data());
    std::visit(lister, operation);
    count_ = static_cast<int>(lister.end() - accesses_.data());
}

}  // namespace qboard::isa
