// Scripts for `prepareWorkers`.

/** The adapter here may be a software one, which the page would pass over. */
export const POSE_AS_HARDWARE = `Object.defineProperty(GPUAdapter.prototype, "info", { value: { vendor: "", architecture: "" } })`;

/** Every kernel compiles and runs without an error, and writes nothing. */
export const COMPUTE_NOTHING = `{
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function () {
    return createShaderModule.call(this, { code: "@compute @workgroup_size(1) fn main() {}" });
  };
}`;
