#include "gpu/rounds.h"

#include "layout.h"

/* A request is three group counts. A last round's goes to the first slot, which nothing reads. */
enum { REQUEST_BYTES = 16, OVERRUN_SLOT = 0, PACED_SLOT = 1 };

static VkDeviceSize slot_offset(uint32_t slot) {
    return (VkDeviceSize)slot * REQUEST_BYTES;
}

static const uint32_t *answer(const mb_rounds *rounds, uint32_t slot) {
    return (const uint32_t *)rounds->answers.mapped + slot_offset(slot) / sizeof(uint32_t);
}

void mb_rounds_start(mb_batch *batch, mb_rounds *rounds, size_t texels) {
    const bool is_new = !rounds->answers.handle;
    mb_batch_reserve(batch, &rounds->requests, (FIRST_SAVED_TEXEL + texels) * REQUEST_BYTES);
    mb_batch_reserve_host(batch, &rounds->answers, slot_offset(2));
    if (is_new && rounds->answers.mapped) memset(rounds->answers.mapped, 0, slot_offset(2));
    mb_batch_fill(batch, &rounds->requests, slot_offset(OVERRUN_SLOT), REQUEST_BYTES, 0);
}

static mb_dispatch dispatch_of(const mb_round_plan *plan, uint32_t index) {
    return *(index == 0 ? plan->first : index % 2 ? plan->odd : plan->even);
}

static void record_round(mb_batch *batch, mb_dispatch dispatch, uint32_t index, uint32_t slot) {
    memcpy(dispatch.push, &(Round){(int)index, (int)slot}, sizeof(Round));
    dispatch.may_run_long = true;
    mb_batch_dispatch(batch, dispatch);
}

static void record_answers(mb_batch *batch, const mb_rounds *rounds) {
    mb_batch_copy(batch, &rounds->requests, &rounds->answers,
                  (VkBufferCopy){.size = slot_offset(2)});
}

static void record_blind(mb_batch *batch, const mb_rounds *rounds, const mb_round_plan *plan) {
    mb_batch_fill(batch, &rounds->requests, slot_offset(1), slot_offset(plan->recorded - 1), 0);
    for (uint32_t index = 0; index < plan->recorded; index++) {
        mb_dispatch dispatch = dispatch_of(plan, index);
        dispatch.indirect = index ? &rounds->requests : NULL;
        dispatch.indirect_offset = slot_offset(index);
        record_round(batch, dispatch, index, index + 1 < plan->recorded ? index + 1 : OVERRUN_SLOT);
    }
}

/* The rehearsal sees only the first round, so a later one's pipeline is built when it is needed. */
static void run_paced(mb_batch *batch, const mb_rounds *rounds, const mb_round_plan *plan) {
    mb_dispatch dispatch = *plan->first;
    for (uint32_t index = 0; index + 1 < plan->most; index++) {
        mb_batch_fill(batch, &rounds->requests, slot_offset(PACED_SLOT), REQUEST_BYTES, 0);
        record_round(batch, dispatch, index, PACED_SLOT);
        record_answers(batch, rounds);
        if (!mb_batch_flush(batch) || answer(rounds, PACED_SLOT)[0] == 0) return;
        dispatch = dispatch_of(plan, index + 1);
        dispatch.groups = answer(rounds, PACED_SLOT)[0];
        dispatch.group_rows = answer(rounds, PACED_SLOT)[1];
    }
    record_round(batch, dispatch, plan->most - 1, OVERRUN_SLOT);
}

void mb_rounds_record(mb_batch *batch, mb_rounds *rounds, const mb_round_plan *plan) {
    (batch->is_paced ? run_paced : record_blind)(batch, rounds, plan);
    record_answers(batch, rounds);
}

bool mb_rounds_overran(const mb_rounds *rounds) {
    return rounds->answers.mapped && answer(rounds, OVERRUN_SLOT)[0] > 0;
}

void mb_rounds_copy_overrun(mb_batch *batch, const mb_rounds *rounds, const mb_buffer *to,
                            VkDeviceSize offset) {
    mb_batch_copy(batch, &rounds->requests, to,
                  (VkBufferCopy){slot_offset(OVERRUN_SLOT), offset, sizeof(uint32_t)});
}

void mb_rounds_release(mb_gpu *gpu, mb_rounds *rounds) {
    mb_buffer_release(gpu, &rounds->requests);
    mb_buffer_release(gpu, &rounds->answers);
}
