#include <iostream>
#include <string_view>

#include <portakern/portakern.hpp>

int main() try {
  const auto device = portakern::Device::open();  // The best one, or open("cuda:0").

  const std::vector<std::uint8_t> key(16, 0x42);
  const std::string_view text = "a secret message";
  std::vector<std::uint8_t> bytes(text.begin(), text.end());
  const portakern::Aes aes(device, key);
  aes.encrypt_ecb(bytes, bytes);  // Host memory in, host memory out.

  const auto data = device.upload(bytes);  // Or stay on the device.
  aes.decrypt_ecb(data, data);
  for (const auto byte : device.download(data)) std::cout << byte;

  const portakern::Integer ten(device, 10);
  std::cout << '\n' << sqrt(2 * pow(ten, 80)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
