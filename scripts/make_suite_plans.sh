#!/bin/sh
# Calibrates the plans of configs/suites/full.yaml again. Afterwards, run: qboard regress full --update
set -eu
cd "$(dirname "$0")/.."
qboard=${QBOARD:-build/qboard}

plan() {
    name=$1
    shift
    "$qboard" quantize "$@" --calibration configs/networks/fashion_cnn/calibration.npy \
        -o "configs/suites/plans/$name.yaml" >/dev/null
}

cnn=configs/suites/networks/small_cnn.yaml
plan fashion_cnn_int8 fashion_cnn
plan attention_int8 configs/suites/networks/small_attention.yaml
for preset in int8 power_of_two easyquant mixture; do
    plan "cnn_$preset" $cnn --quant $preset
done
for format in int4 int16 e3m4 auto6 fp8_e4m3 mxint8 mxfp4; do
    plan "cnn_$format" $cnn --set quant.weights.format=$format --set quant.activations.format=$format
done
