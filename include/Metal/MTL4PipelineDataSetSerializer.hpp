#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL4 {

using PipelineDataSetSerializerConfiguration = NS::UInteger;
enum : PipelineDataSetSerializerConfiguration {
  PipelineDataSetSerializerConfigurationCaptureDescriptors = 1,
  PipelineDataSetSerializerConfigurationCaptureBinaries = 1 << 1,
};

class INGOT_API PipelineDataSetSerializerDescriptor
    : public NS::Copying<PipelineDataSetSerializerDescriptor> {
 public:
  static PipelineDataSetSerializerDescriptor* alloc();
  PipelineDataSetSerializerDescriptor* init();

  PipelineDataSetSerializerConfiguration configuration() const;
  void setConfiguration(PipelineDataSetSerializerConfiguration configuration);
};

// Collects the code of the pipelines that its compilers make.
class INGOT_PROTOCOL PipelineDataSetSerializer : public NS::Referencing<PipelineDataSetSerializer> {
 public:
  // The serializer must have been configured with CaptureBinaries. It forgets what it has saved.
  bool serializeAsArchiveAndFlushToURL(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("serializeAsArchiveAndFlushToURL:error:");
};

}  // namespace MTL4
